"""What the server says that it can send: its OpenAPI or GraphQL schema."""
