line_server: ${server}
steps:
  - line: NEXT
    save: {ticket: {regex: 'TICKET (\d+)'}}
  - line: ECHO serving ${ticket}
    expect: {contains: "serving ${ticket}"}
