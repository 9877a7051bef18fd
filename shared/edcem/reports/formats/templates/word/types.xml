<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
  <Default Extension="xml" ContentType="application/xml"/>
  <Default Extension="xlsx" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"/>
  <Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
  <Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>
  {% for part in ("styles", "numbering", "settings", "fontTable", "header", "footer") %}
  <Override PartName="/word/{{ part }}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{{ part }}+xml"/>
  {% endfor %}
  <Override PartName="/word/theme/theme1.xml" ContentType="application/vnd.openxmlformats-officedocument.theme+xml"/>
  {% for number in charts %}
  <Override PartName="/word/charts/chart{{ number }}.xml" ContentType="application/vnd.openxmlformats-officedocument.drawingml.chart+xml"/>
  {% endfor %}
</Types>
