@import dev.proofload.report.Diagram
@param Diagram diagram
<figure class="diagram">
  <figcaption>${diagram.title()}</figcaption>
  <div tabindex="0">
    <svg role="img" aria-label="${diagram.title()}" width="${diagram.width()}" height="${diagram.height()}">
      @for(Diagram.Box box : diagram.boxes())
        <rect class="${box.kind()}" x="${box.x()}" y="${box.y()}" width="${box.width()}" height="${box.height()}" rx="6"></rect>
      @endfor
      @for(Diagram.Arrow arrow : diagram.arrows())
        <g class="${arrow.kind()}"><path class="line" d="${arrow.line()}"></path><path d="${arrow.head()}"></path></g>
      @endfor
      @for(Diagram.Label label : diagram.labels())
        <text class="${label.kind()}" x="${label.x()}" y="${label.y()}">${label.text()}</text>
      @endfor
    </svg>
  </div>
  <p class="muted caption">${diagram.caption()}</p>
</figure>
