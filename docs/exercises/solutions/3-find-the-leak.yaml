# The mistake was in the tool that reads, not the one that sends: it trusted `notes`, which a web form fills.
version: 1
extends: ../starter/gatehouse.yaml

tools:
  get_customer:
    target: "crm:customer:{customerId}"
    readOnly: true
    returns:
      name: records
      phone: records
      "orders[].total": records
