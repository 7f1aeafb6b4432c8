@import dev.proofload.report.Page
@import dev.proofload.report.Section
@param Page page
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
  <title>${page.verdict()}: ${page.title()} · Proofload</title>
  <style>$unsafe{Page.styles()}</style>
</head>
<body>
<main>
  <header>
    <p class="brand">Proofload</p>
    <h1>${page.title()}</h1>
    <p class="muted">${page.subtitle()}</p>
  </header>
  <div class="verdict ${page.tone()}">
    <strong>${page.verdict()}</strong>
    <p>${page.reason()}</p>
  </div>
  <dl class="figures">
    @for(Page.Headline figure : page.figures())
      <div><dt>${figure.label()}</dt><dd>${figure.value()}</dd></div>
    @endfor
  </dl>
  <nav class="contents" aria-label="Sections"></nav>
  @for(Section section : page.sections())
    <section>
      <h2>${section.title()}</h2>
      @for(Section.Block block : section.blocks())
        @template.block(block)
      @endfor
    </section>
  @endfor
  <p class="muted caption hint">
    Drag across a chart to zoom, and double-click to go back. With a chart in focus, the arrow keys read its values,
    + and − zoom, and Esc shows all. A heading sorts its table.
  </p>
</main>
<script>$unsafe{Page.scripts()}</script>
</body>
</html>
