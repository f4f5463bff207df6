"""The index on Elasticsearch 8 or 9, or OpenSearch. Only requests that all three take alike are used."""
