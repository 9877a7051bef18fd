<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set fill %}<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>{% endset %}
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="edcem"><a:themeElements>
  <a:clrScheme name="edcem">
    {% for name, colour in dict(
      dk1="000000", lt1="FFFFFF", dk2="1F4E79", lt2="EEF4FA", accent1="2F6FA8", accent2="E69F00", accent3="3A9E7E",
      accent4="CC79A7", accent5="7CBFE8", accent6="D55E00", hlink="0563C1", folHlink="7A6BB0").items() %}
    <a:{{ name }}><a:srgbClr val="{{ colour }}"/></a:{{ name }}>
    {% endfor %}
  </a:clrScheme>
  <a:fontScheme name="edcem">
    <a:majorFont><a:latin typeface="Arial"/><a:ea typeface="黑体"/><a:cs typeface=""/></a:majorFont>
    <a:minorFont><a:latin typeface="Times New Roman"/><a:ea typeface="宋体"/><a:cs typeface=""/></a:minorFont>
  </a:fontScheme>
  <a:fmtScheme name="edcem">
    <a:fillStyleLst>{{ fill * 3 }}</a:fillStyleLst>
    <a:lnStyleLst>{% for width in (6350, 12700, 19050) %}<a:ln w="{{ width }}">{{ fill }}</a:ln>{% endfor %}</a:lnStyleLst>
    <a:effectStyleLst>{% for _ in range(3) %}<a:effectStyle><a:effectLst/></a:effectStyle>{% endfor %}</a:effectStyleLst>
    <a:bgFillStyleLst>{{ fill * 3 }}</a:bgFillStyleLst>
  </a:fmtScheme>
</a:themeElements></a:theme>
