rule_files: [alerts.yml]

scrape_configs:
  - job_name: newswinnow
    # Each scrape counts the stored articles.
    scrape_interval: 1m
    scrape_timeout: 30s
    authorization:
      credentials_file: newswinnow.token
    static_configs:
      - targets: ["127.0.0.1:8000"]
