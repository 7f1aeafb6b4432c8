<?xml version="1.0" encoding="UTF-8"?>
<testResults version="1.2">
<httpSample t="120" ts="1740000000000" s="false" lb="café" rc="200" rm="OK&#x1;" tn="Shoppers 1-1" na="2">
  <httpSample t="30" ts="1740000000010" s="true" lb="part"/>
  <assertionResult><failureMessage><![CDATA[no "ok"]]></failureMessage></assertionResult>
</httpSample>
</testResults>
