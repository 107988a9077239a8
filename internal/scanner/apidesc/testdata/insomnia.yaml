type: collection.insomnia.rest/5.0
name: Shop
collection:
  - name: Empty
  - name: Notes
    environment:
      sort: new
    children:
      - url: "{{ _.base }}/notes"
        name: Find
        method: GET
        parameters:
          - name: sort
            value: "{{ _.sort }}"
  - url: "{{ _.base }}/graphql"
    name: Graph
    method: POST
    body:
      mimeType: application/graphql
      text: |-
        {"query": "{ a }"}
environments:
  name: Base Environment
  data:
    base: https://shop.invalid/v1
  subEnvironments:
    - name: Test
      data:
        base: https://test.invalid/v2
