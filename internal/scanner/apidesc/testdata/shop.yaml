openapi: 3.0.3
info: {title: Café, version: "1"}
servers:
  - url: https://{region}.shop.invalid/v1
    variables:
      region: {default: eu}
paths:
  /items/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string, format: uuid}}
    get:
      operationId: findItem
      parameters:
        - {name: tags, in: query, schema: {type: array, items: {type: string, enum: [new, used]}}}
        - name: sizes
          in: query
          style: pipeDelimited
          explode: false
          schema: {type: array, minItems: 2, uniqueItems: true, items: {type: integer}}
        - {name: filter, in: query, style: deepObject, explode: true, schema: {type: object, properties: {colour: {type: string}}}}
        - {name: limit, in: query, schema: {type: integer, default: 20}}
        - {name: api_key, in: query, example: not-for-scans, schema: {type: string}}
        - {name: X-Version, in: header, required: true, schema: {type: integer, minimum: 2}}
    put:
      requestBody:
        required: true
        content:
          application/xml:
            schema: {$ref: "#/components/schemas/Item"}
          application/json:
            schema: {$ref: "#/components/schemas/Item"}
  /search:
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [q]
              properties: {q: {type: string}, exact: {type: boolean}}
  /photos:
    post:
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              properties: {photo: {type: string, format: binary}}
components:
  schemas:
    Named:
      type: object
      required: [id, name]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, example: Teapot}
    Item:
      allOf:
        - $ref: "#/components/schemas/Named"
        - type: object
          required: [sku]
          properties:
            sku: {type: string, pattern: '^[A-Z]{3}-\d{4}$'}
            price: {type: number, minimum: 10, exclusiveMinimum: true, multipleOf: 0.5}
            currency: {type: string, example: EUR}
            contact: {type: string, format: email, example: ann@example.com}
            site: {type: string, format: uri}
            password: {type: string, minLength: 12, example: not-for-scans}
            payment:
              oneOf:
                - $ref: "#/components/schemas/Card"
              discriminator:
                propertyName: kind
                mapping: {card: "#/components/schemas/Card"}
    Card:
      type: object
      required: [kind]
      properties:
        kind: {type: string}
        last: {type: string, maxLength: 4}
