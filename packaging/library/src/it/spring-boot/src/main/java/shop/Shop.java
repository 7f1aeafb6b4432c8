package shop;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.proofload.timing.Timed;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
class Shop {
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Item(@JsonProperty("item_id") String id, String note, @JsonIgnore String cost) {}

  final AtomicInteger served = new AtomicInteger();

  @Timed
  @GetMapping("/items/{id}")
  Item item(@PathVariable String id) {
    served.incrementAndGet();
    return new Item(id, null, null);
  }

  @PostMapping("/echo")
  String echo(@RequestBody String body) {
    return body;
  }
}
