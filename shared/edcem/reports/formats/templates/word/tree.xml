{# A tree as a group of Word's own shapes. The drawing is in pixels, and `scale` in points to a pixel. #}
{% macro tree(drawing, scale) %}
{% macro length(pixels) %}{{ (12700 * scale * pixels) | int }}{% endmacro %}
{% macro place(x, y, width, height) %}<a:off x="{{ length(x) }}" y="{{ length(y) }}"/><a:ext cx="{{ length(width) }}" cy="{{ length(height) }}"/>{% endmacro %}
{% macro fill(colour, opacity=100) %}<a:solidFill><a:srgbClr val="{{ colour[1:] }}"><a:alpha val="{{ 1000 * opacity }}"/></a:srgbClr></a:solidFill>{% endmacro %}
{% macro rectangle(shape, inside, opacity=100, edge=None, dashed=False) %}
<wps:wsp><wps:cNvSpPr/><wps:spPr>
  <a:xfrm>{{ place(shape.x, shape.y, shape.width, shape.height) }}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{{ fill(inside, opacity) }}
  <a:ln w="6350">{% if edge %}{{ fill(edge) }}{% else %}<a:noFill/>{% endif %}{% if dashed %}<a:prstDash val="dash"/>{% endif %}</a:ln>
</wps:spPr><wps:bodyPr/></wps:wsp>
{% endmacro %}
{% macro label(words) %}
{% set size = type_sizes[words.is_title] %}
{% set width = text_width(words.text, size) + 8 %}
<wps:wsp><wps:cNvSpPr txBox="1"/><wps:spPr>
  <a:xfrm>{{ place(words.x - width * {"start": 0, "middle": 0.5, "end": 1}[words.anchor], words.y - size - 1, width, size + 6) }}</a:xfrm>
  <a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln>
</wps:spPr><wps:txbx><w:txbxContent><w:p>
  <w:pPr><w:spacing w:line="{{ (20 * scale * (size + 4)) | int }}" w:lineRule="exact"/><w:jc w:val="{{ {"start": "left", "middle": "center", "end": "right"}[words.anchor] }}"/></w:pPr>
  <w:r><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="黑体"/>{% if words.is_title %}<w:b/>{% endif %}<w:sz w:val="{{ [(2 * scale * size) | int, 2] | max }}"/></w:rPr><w:t>{{ words.text }}</w:t></w:r>
</w:p></w:txbxContent></wps:txbx><wps:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="t"><a:noAutofit/></wps:bodyPr></wps:wsp>
{% endmacro %}
<a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"><wpg:wgp><wpg:cNvGrpSpPr/>
<wpg:grpSpPr><a:xfrm>{{ place(0, 0, drawing.width, drawing.height) }}<a:chOff x="0" y="0"/><a:chExt cx="{{ length(drawing.width) }}" cy="{{ length(drawing.height) }}"/></a:xfrm></wpg:grpSpPr>
{{ rectangle({"x": 0, "y": 0, "width": drawing.width, "height": drawing.height}, "#ffffff") }}
{% for box in drawing.boxes %}
  {% for line in drawing.lines(box) %}{% for x, y in line[1:] %}
  {% set x0, y0 = line[loop.index0] %}
  <wps:wsp><wps:cNvCnPr/><wps:spPr>
    <a:xfrm>{{ place([x, x0] | min, [y, y0] | min, (x - x0) | abs, (y - y0) | abs) }}</a:xfrm>
    <a:prstGeom prst="line"><a:avLst/></a:prstGeom><a:ln w="6350">{{ fill("#616e7c") }}</a:ln>
  </wps:spPr><wps:bodyPr/></wps:wsp>
  {% endfor %}{% endfor %}
  {% if box.label is none %}
  {{ rectangle(box, "#ffffff", edge="#616e7c", dashed=box.node is none) }}
  {% else %}
  {{ rectangle(box, colour_of(box.label), 16, colour_of(box.label)) }}
  {% endif %}
  {% for patch in drawing.bar(box) %}{{ rectangle(patch, colour_of(patch.label)) }}{% endfor %}
  {% for words in drawing.words(box) %}{{ label(words) }}{% endfor %}
{% endfor %}
{% for patch in drawing.key_patches %}{{ rectangle(patch, colour_of(patch.label)) }}{% endfor %}
{% for words in drawing.key_words %}{{ label(words) }}{% endfor %}
</wpg:wgp></a:graphicData>
{% endmacro %}
