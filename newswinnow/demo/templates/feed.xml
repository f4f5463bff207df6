<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ address }}/</id>
  <title>{{ outlet.name }}</title>
  {% for article in articles | sort(attribute="published", reverse=true) %}
  <entry>
    <id>{{ address }}{{ article.path }}</id>
    <title>{{ article.title }}</title>
    <link href="{{ address }}{{ article.path }}"/>
    <published>{{ article.published.isoformat() }}</published>
  </entry>
  {% endfor %}
</feed>
