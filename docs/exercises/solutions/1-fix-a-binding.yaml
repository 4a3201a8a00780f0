# The binding named no sensitive argument, so the origin check had nothing to check.
version: 1
extends: ../starter/gatehouse.yaml

tools:
  delete_customer:
    target: "crm:customer:{customerId}"
    sensitive:
      customerId: [user]
