{{/* The body of the file. Line breaks here, and the indentation after them, are not written. */}}

{{define "document.xml"}}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture">
<w:body>
  {{template "cover" .}}
  {{template "contents" .}}
  {{range $i, $_ := .Sections}}
    <w:p><w:pPr><w:pStyle w:val="Heading1"/>{{if eq $i 0}}<w:pageBreakBefore/>{{end}}</w:pPr>{{template "title" .}}</w:p>
    {{range .Blocks}}{{template "block" .}}{{end}}
    {{range .Parts}}
      <w:p><w:pPr><w:pStyle w:val="Heading2"/></w:pPr>{{template "title" .}}</w:p>
      {{range .Blocks}}{{template "block" .}}{{end}}
    {{end}}
  {{end}}
  {{/* The cover has no footer, since none is given for the first page. */}}
  <w:sectPr>
    <w:footerReference w:type="default" r:id="footer"/>
    <w:pgSz w:w="11906" w:h="16838"/>
    <w:pgMar w:top="1134" w:right="1134" w:bottom="1304" w:left="1134" w:header="567" w:footer="567" w:gutter="0"/>
    <w:titlePg/>
  </w:sectPr>
</w:body>
</w:document>
{{end}}

{{define "cover"}}
<w:p><w:pPr><w:pStyle w:val="Logo"/></w:pPr>{{with .Brand.Logo}}{{template "logo" (extent .)}}{{end}}</w:p>
{{template "table.begin"}}
  <w:tblCellMar>
    <w:top w:w="567" w:type="dxa"/><w:left w:w="567" w:type="dxa"/><w:bottom w:w="850" w:type="dxa"/><w:right w:w="567" w:type="dxa"/>
  </w:tblCellMar>
{{template "table.grid" (evenWidths 1)}}
  <w:tr><w:trPr><w:trHeight w:val="5200"/></w:trPr>
    {{template "cell" textWidth}}{{shaded .Brand.Color}}<w:vAlign w:val="bottom"/></w:tcPr>
      {{p "Subtitle" "" (run (clip .Brand.Company 120) `<w:b/>`)}}
      {{p "Title" "" (run .Title)}}
      {{p "Subtitle" "" (run (clip .Subject 200))}}
    </w:tc>
  </w:tr>
{{template "table.end"}}
{{with .Cover}}{{template "facts" .}}{{end}}
{{end}}

{{define "logo"}}
<w:r><w:drawing><wp:inline>
  <wp:extent {{.}}/><wp:docPr id="1" name="Logo" descr="Logo"/>
  <a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>
    <pic:nvPicPr><pic:cNvPr id="1" name="logo.png"/><pic:cNvPicPr/></pic:nvPicPr>
    <pic:blipFill><a:blip r:embed="logo"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
    <pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {{.}}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>
  </pic:pic></a:graphicData></a:graphic>
</wp:inline></w:drawing></w:r>
{{end}}

{{/* The contents are a field that is already filled with links. They have no page numbers:
     only the reader's program knows them, and asking it to work them out raises a warning in Word. */}}
{{define "contents"}}
{{p "TOCHeading" `<w:pageBreakBefore/>` (run "Contents")}}
{{$listsParts := .ListsParts}}
{{range $i, $_ := .Sections}}
  <w:p><w:pPr><w:pStyle w:val="TOC1"/></w:pPr>{{if eq $i 0}}{{template "contents.field" $}}{{end}}{{template "contents.entry" .}}</w:p>
  {{if $listsParts}}{{range .Parts}}<w:p><w:pPr><w:pStyle w:val="TOC2"/></w:pPr>{{template "contents.entry" .}}</w:p>{{end}}{{end}}
{{end}}
<w:p><w:pPr><w:pStyle w:val="Gap"/></w:pPr>
  {{if not .Sections}}{{template "contents.field" .}}{{end}}
  <w:r><w:fldChar w:fldCharType="end"/></w:r>
</w:p>
{{end}}

{{define "contents.field"}}
<w:r><w:fldChar w:fldCharType="begin"/></w:r>
<w:r><w:instrText xml:space="preserve"> TOC \o "1-{{if .ListsParts}}2{{else}}1{{end}}" \n \h </w:instrText></w:r>
<w:r><w:fldChar w:fldCharType="separate"/></w:r>
{{end}}

{{define "contents.entry"}}<w:hyperlink w:anchor="{{xml .ID}}">{{run .Title}}</w:hyperlink>{{template "badge" .Badge}}{{end}}

{{define "title"}}
{{$id := view.NewBookmark}}
<w:bookmarkStart w:id="{{$id}}" w:name="{{xml .ID}}"/>{{run .Title}}<w:bookmarkEnd w:id="{{$id}}"/>{{template "badge" .Badge}}
{{end}}

{{define "badge"}}{{if .Text}}{{run "  "}}{{view.Span .}}{{end}}{{end}}

{{define "block"}}
{{if .Paragraph}}{{p "BodyText" "" (run .Paragraph)}}
{{else if .Heading}}{{p "Heading3" "" (run .Heading)}}
{{else if .Note}}{{template "note" .Note}}
{{else if .List}}{{template "list" .List}}
{{else if .Facts}}{{template "facts" .Facts}}
{{else if .Figures}}{{template "figures" .Figures}}
{{else if .Table}}{{template "table" .Table}}
{{else if .Code}}{{template "code" .Code}}
{{else if .Bars}}{{template "chart" (barChart .Bars view.Brand.Color)}}
{{else if .Trend}}{{template "trend" .Trend}}
{{end}}
{{end}}

{{define "note"}}
<w:p>
  <w:pPr>
    <w:pStyle w:val="Note"/>
    <w:pBdr><w:left w:val="single" w:sz="24" w:space="8" w:color="{{hex .Tone.Color}}"/></w:pBdr>
    {{shaded .Tone.Color.Tint}}
  </w:pPr>
  {{with .Title}}{{run . `<w:b/>`}}<w:r><w:br/></w:r>{{end}}
  {{run .Text}}
</w:p>
{{end}}

{{define "list"}}
{{$style := "ListBullet"}}{{$numbering := 1}}
{{if .Numbered}}{{$style = "ListNumber"}}{{$numbering = view.NewNumbering}}{{end}}
{{range .Items}}
  <w:p>
    <w:pPr><w:pStyle w:val="{{$style}}"/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="{{$numbering}}"/></w:numPr></w:pPr>
    {{view.Span .}}
  </w:p>
{{end}}
{{end}}

{{define "code"}}
{{with .Caption}}{{p "Caption" "" (run .)}}{{end}}
{{p "Code" "" (marked .)}}
{{end}}

{{/* A table has fixed widths, so that a long address wraps instead of widening its column.
     Further properties stand between its beginning and its grid. */}}
{{define "table.begin"}}
<w:tbl><w:tblPr><w:tblStyle w:val="Report"/><w:tblW w:w="{{textWidth}}" w:type="dxa"/><w:tblLayout w:type="fixed"/>
{{end}}
{{define "table.grid"}}</w:tblPr><w:tblGrid>{{range .}}<w:gridCol w:w="{{.}}"/>{{end}}</w:tblGrid>{{end}}
{{define "table.end"}}</w:tbl>{{p "Gap" ""}}{{end}}

{{/* A cell takes its width, and leaves its properties open. */}}
{{define "cell"}}<w:tc><w:tcPr><w:tcW w:w="{{.}}" w:type="dxa"/>{{end}}
{{define "underline"}}<w:tcBorders><w:bottom w:val="single" w:sz="4" w:color="D9DEE6"/></w:tcBorders>{{end}}

{{define "facts"}}
{{$widths := factWidths}}
{{template "table.begin"}}{{template "table.grid" $widths}}
{{range .}}
  <w:tr><w:trPr>{{if not (isTall .Value)}}<w:cantSplit/>{{end}}</w:trPr>
    {{template "cell" (index $widths 0)}}{{template "underline"}}</w:tcPr>{{p "TableText" "" (run .Label (colored view.Muted))}}</w:tc>
    {{template "cell" (index $widths 1)}}{{template "underline"}}</w:tcPr>{{p "TableText" "" (view.Span .Value)}}</w:tc>
  </w:tr>
{{end}}
{{template "table.end"}}
{{end}}

{{define "table"}}
{{$widths := columnWidths .}}
{{template "table.begin"}}{{template "table.grid" $widths}}
<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>
  {{range $i, $_ := .Columns}}
    {{template "cell" (index $widths $i)}}{{template "underline"}}{{shaded view.Panel}}<w:vAlign w:val="bottom"/></w:tcPr>
      <w:p><w:pPr><w:pStyle w:val="TableHead"/>{{template "alignment" .}}</w:pPr>{{run .Title}}</w:p>
    </w:tc>
  {{end}}
</w:tr>
{{range $n, $_ := .Rows}}
  {{$whole := not (hasTall .)}}{{$keepNext := and $whole (needsCompany $n (len $.Rows))}}
  <w:tr><w:trPr>{{if $whole}}<w:cantSplit/>{{end}}</w:trPr>
    {{range $i, $_ := .}}
      {{template "cell" (index $widths $i)}}{{template "underline"}}</w:tcPr>
        <w:p>
          <w:pPr><w:pStyle w:val="TableText"/>{{if $keepNext}}<w:keepNext/>{{end}}{{template "alignment" (index $.Columns $i)}}</w:pPr>
          {{view.Span .}}
        </w:p>
      </w:tc>
    {{end}}
  </w:tr>
{{end}}
{{template "table.end"}}
{{end}}

{{define "alignment"}}{{if .Numeric}}<w:jc w:val="right"/>{{end}}{{end}}

{{define "figures"}}
{{$widths := evenWidths (len .)}}
{{template "table.begin"}}{{template "table.grid" $widths}}
<w:tr><w:trPr><w:cantSplit/></w:trPr>
  {{range .}}
    {{$edge := view.Rule}}{{$ink := view.Muted}}
    {{with .Value.Tone}}{{$edge = .Color}}{{$ink = .Color.Readable}}{{end}}
    {{template "cell" (index $widths 0)}}
      <w:tcBorders>
        <w:top w:val="single" w:sz="18" w:color="{{hex $edge}}"/><w:right w:val="single" w:sz="48" w:color="FFFFFF"/>
      </w:tcBorders>
      {{shaded view.Panel}}</w:tcPr>
      {{p "Figure" "" (run .Value.Text (colored $ink))}}
      {{p "TableText" "" (run .Label (colored view.Muted))}}
    </w:tc>
  {{end}}
</w:tr>
{{template "table.end"}}
{{end}}

{{/* A chart is a table of shaded cells, which every word processor draws alike. */}}
{{define "chart"}}
{{p "Caption" "" (run .Title)}}
{{template "table.begin"}}
  <w:tblCellMar>
    <w:top w:w="0" w:type="dxa"/><w:left w:w="0" w:type="dxa"/><w:bottom w:w="0" w:type="dxa"/><w:right w:w="0" w:type="dxa"/>
  </w:tblCellMar>
{{template "table.grid" .Widths}}
{{range .Rows}}
  <w:tr><w:trPr><w:cantSplit/></w:trPr>
    {{template "cell" $.LabelWidth}}{{template "chart.gap"}}</w:tcPr>{{p "TableText" `<w:keepNext/>` (run .Label)}}</w:tc>
    {{range .Cells}}
      {{template "cell" .Width}}<w:gridSpan w:val="{{.Units}}"/>{{template "chart.gap"}}{{shaded .Color}}</w:tcPr>
        {{p "TableText" `<w:keepNext/>`}}
      </w:tc>
    {{end}}
    {{template "cell" $.ValueWidth}}{{template "chart.gap"}}</w:tcPr>
      {{p "TableText" `<w:keepNext/><w:jc w:val="right"/>` (run (print .Total) `<w:b/>`)}}
    </w:tc>
  </w:tr>
{{end}}
{{template "table.end"}}
{{end}}

{{define "chart.gap"}}
<w:tcBorders><w:top w:val="single" w:sz="36" w:color="FFFFFF"/><w:bottom w:val="single" w:sz="36" w:color="FFFFFF"/></w:tcBorders>
{{end}}

{{define "trend"}}
{{template "chart" (trendChart .)}}
<w:p><w:pPr><w:pStyle w:val="BodyText"/><w:jc w:val="center"/></w:pPr>
  {{range .Series}}{{run "■ " (colored .Tone.Color)}}{{run (print .Name "     ")}}{{end}}
</w:p>
{{end}}
