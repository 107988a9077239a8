# Services that may serve anyone. The product is also the name of the technique in stored proofs.
- product: Redis
  protocol: Redis
  request: "PING\r\n"
  answer: '^(\+PONG)'
- product: Memcached
  protocol: Memcached
  request: "version\r\n"
  answer: '^(VERSION [\w.]+)'
- product: Elasticsearch
  protocol: HTTP
  request: "GET /_cluster/health HTTP/1.0\r\n\r\n"
  answer: '(?s)^HTTP/1\.[01] 200 .*"cluster_name".*("number_of_data_nodes" ?: ?\d+)'
- product: Docker
  protocol: HTTP
  request: "GET /version HTTP/1.0\r\n\r\n"
  answer: '(?s)^HTTP/1\.[01] 200 .*("MinAPIVersion":"[\d.]+")'
