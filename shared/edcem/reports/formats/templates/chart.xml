<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro fill(colour) %}
{% if colour %}<a:solidFill><a:srgbClr val="{{ colour[1:] | upper }}"/></a:solidFill>{% else %}<a:noFill/>{% endif %}
{% endmacro %}
{% macro line(colour, width=6350) %}<a:ln w="{{ width }}">{{ fill(colour) }}</a:ln>{% endmacro %}
{% macro type(size) %}
<a:pPr><a:defRPr sz="{{ size }}" b="0">{{ fill("#323f4b") }}<a:latin typeface="Arial"/><a:ea typeface="微软雅黑"/></a:defRPr></a:pPr>
{% endmacro %}
{% macro text(size=800, wrap="square") %}<c:txPr><a:bodyPr wrap="{{ wrap }}"/><a:lstStyle/><a:p>{{ type(size) }}</a:p></c:txPr>{% endmacro %}
{% macro cells(letter) %}<c:f>'{{ sheet }}'!${{ letter }}${{ row + 1 }}:${{ letter }}${{ row + chart.labels | length }}</c:f>{% endmacro %}
{% macro ticks() %}<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/>{% endmacro %}
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<c:roundedCorners val="0"/>
<c:chart>
  <c:autoTitleDeleted val="1"/>
  <c:plotArea>
    <c:layout/>
    {% if is_radar %}
    <c:radarChart><c:radarStyle val="marker"/>
    {% else %}
    <c:barChart><c:barDir val="bar"/><c:grouping val="stacked"/>
    {% endif %}
      <c:varyColors val="0"/>
      {% for one in series %}
      {% set letter = "ABCDEFGHIJ"[loop.index] %}
      <c:ser>
        <c:idx val="{{ loop.index0 }}"/><c:order val="{{ loop.index0 }}"/>
        <c:tx><c:strRef><c:f>'{{ sheet }}'!${{ letter }}${{ row }}</c:f><c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>{{ say(one.name) }}</c:v></c:pt></c:strCache></c:strRef></c:tx>
        {% if is_radar %}
        <c:spPr>{{ line(one.colour, 22225) }}</c:spPr><c:marker><c:symbol val="none"/></c:marker>
        {% else %}
        <c:spPr>{{ fill(one.colour) }}{{ line(None) }}</c:spPr><c:invertIfNegative val="0"/>
        {% if chart.sums and loop.last %}
        <c:dLbls>
          <c:numFmt formatCode="{{ formats[chart.sums] }}" sourceLinked="0"/><c:spPr>{{ fill(None) }}</c:spPr>{{ text(wrap="none") }}
          <c:dLblPos val="inBase"/><c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="0"/>
          <c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>
        </c:dLbls>
        {% endif %}
        {% endif %}
        <c:cat><c:strRef>{{ cells("A") }}<c:strCache><c:ptCount val="{{ chart.labels | length }}"/>
          {% for label in chart.labels %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ say(label) }}</c:v></c:pt>{% endfor %}
        </c:strCache></c:strRef></c:cat>
        <c:val><c:numRef>{{ cells(letter) }}<c:numCache><c:formatCode>General</c:formatCode><c:ptCount val="{{ chart.labels | length }}"/>
          {% for value in one.values.tolist() %}{% if value == value %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ value }}</c:v></c:pt>{% endif %}{% endfor %}
        </c:numCache></c:numRef></c:val>
      </c:ser>
      {% endfor %}
    {% if is_radar %}
      <c:axId val="1"/><c:axId val="2"/></c:radarChart>
    {% else %}
      <c:gapWidth val="55"/><c:overlap val="100"/><c:axId val="1"/><c:axId val="2"/></c:barChart>
    {% endif %}
    <c:catAx>
      <c:axId val="1"/><c:scaling><c:orientation val="{{ 'minMax' if is_radar else 'maxMin' }}"/></c:scaling>
      <c:delete val="0"/><c:axPos val="{{ 'b' if is_radar else 'l' }}"/>
      {% if is_radar %}<c:majorGridlines><c:spPr>{{ line("#d9dee4") }}</c:spPr></c:majorGridlines>{% endif %}
      <c:numFmt formatCode="General" sourceLinked="0"/>{{ ticks() }}<c:spPr>{{ line("#9aa5b1") }}</c:spPr>{{ text(900 if is_radar else 800) }}
      <c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/>
      {% if not is_radar %}<c:tickLblSkip val="1"/>{% endif %}<c:noMultiLvlLbl val="1"/>
    </c:catAx>
    <c:valAx>
      <c:axId val="2"/><c:scaling><c:orientation val="minMax"/><c:max val="{{ 100 if is_radar else chart.axis.most }}"/><c:min val="0"/></c:scaling>
      <c:delete val="0"/><c:axPos val="{{ 'l' if is_radar else 'b' }}"/>
      <c:majorGridlines><c:spPr>{{ line("#d9dee4") }}</c:spPr></c:majorGridlines>
      {% if not is_radar %}
      <c:title><c:tx><c:rich><a:bodyPr/><a:lstStyle/><a:p>{{ type(900) }}<a:r><a:t>{{ say(chart.axis.title) }}</a:t></a:r></a:p></c:rich></c:tx><c:overlay val="0"/></c:title>
      {% endif %}
      <c:numFmt formatCode="{{ '0%;;' if not is_radar and chart.axis.style == 'share' else '0;;' }}" sourceLinked="0"/>{{ ticks() }}
      <c:spPr>{{ line("#d9dee4" if is_radar else None) }}</c:spPr>{{ text() }}
      <c:crossAx val="1"/><c:crosses val="{{ 'autoZero' if is_radar else 'max' }}"/><c:crossBetween val="between"/>
      <c:majorUnit val="{{ 25 if is_radar else chart.axis.step }}"/>
    </c:valAx>
    <c:spPr>{{ fill(None) }}</c:spPr>
  </c:plotArea>
  {% if chart.has_legend %}
  <c:legend>
    <c:legendPos val="b"/>
    <c:overlay val="0"/>{{ text() }}
  </c:legend>
  {% endif %}
  <c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/>
</c:chart>
<c:spPr>{{ fill("#ffffff") }}{{ line(None) }}</c:spPr>
{% if embedded %}<c:externalData r:id="rId1"><c:autoUpdate val="0"/></c:externalData>{% endif %}
</c:chartSpace>
