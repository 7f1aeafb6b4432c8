@import dev.proofload.report.Section
@import dev.proofload.report.ModuleTimeline
@param ModuleTimeline timeline
<div class="timeline">
  @template.block(new Section.Charts(timeline.charts(), ""))
  @if(!timeline.lanes().isEmpty())
    <figure class="lanes">
      <figcaption>Modules <span class="muted caption">darker where several ran at once; ✕ if a finding names it</span></figcaption>
      @for(ModuleTimeline.Lane lane : timeline.lanes())
        <div class="${lane.blamed() ? "lane BAD" : "lane"}">
          <span title="${lane.name()}">${lane.name()}</span>
          <svg viewBox="0 0 1000 1" preserveAspectRatio="none" role="img" aria-label="When ${lane.name()} ran">
            @for(ModuleTimeline.Bar bar : lane.bars())
              <rect x="${bar.from()}" width="${bar.width()}" height="1" opacity="${bar.opacity()}"></rect>
            @endfor
          </svg>
        </div>
      @endfor
    </figure>
  @endif
</div>
