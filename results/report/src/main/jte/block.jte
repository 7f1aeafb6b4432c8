@import dev.proofload.report.Chart
@import dev.proofload.report.Section
@import dev.proofload.text.Text
@param Section.Block block
@if(block instanceof Section.TableBlock grid)
  @template.table(grid.table())
@elseif(block instanceof Section.Charts charts)
  <div class="charts">
    @for(Chart chart : charts.charts())
      <figure data-chart="${chart.json()}"><figcaption>${chart.title()}</figcaption></figure>
    @endfor
  </div>
  <p class="muted caption">${charts.caption()}</p>
@elseif(block instanceof Section.DiagramBlock drawing)
  @template.diagram(drawing.diagram())
@elseif(block instanceof Section.Paragraphs text)
  @for(String sentence : text.sentences())
    <p>${Text.plain(sentence)}</p>
  @endfor
@elseif(block instanceof Section.TimelineBlock timed)
  @template.timeline(timed.timeline())
@elseif(block instanceof Section.Aside aside && aside.title().isEmpty())
  @template.block(aside.block())
@elseif(block instanceof Section.Aside aside)
  <details class="aside"><summary>${Text.plain(aside.title())}</summary>@template.block(aside.block())</details>
@elseif(block instanceof Section.Preformatted listing)
  <pre>${listing.text()}</pre>
@endif
