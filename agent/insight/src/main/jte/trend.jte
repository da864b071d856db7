@import jobstats.core.text.Figures
@import jobstats.insight.usage.BarChart
@param String title
@param BarChart layout
<svg class="trend" viewBox="0 0 ${BarChart.WIDTH} ${BarChart.BASE + 26}" role="img" aria-label="${title} over time">
  @for(var line : layout.gridLines())
    <path class="grid" d="M${BarChart.LEFT} ${Figures.fixed(line.y(), 1)}H${BarChart.WIDTH}"/>
    <text x="${BarChart.LEFT - 6}" y="${Figures.fixed(line.y(), 1)}" dy="4" text-anchor="end">${line.label()}</text>
  @endfor
  @for(var bar : layout.bars())
    <g>
      <title>${bar.name()}: ${bar.tip()}</title>
      @for(var box : bar.boxes())
        <rect class="${box.part()}" x="${Figures.fixed(bar.middle() - layout.barWidth() / 2, 1)}" y="${Figures.fixed(box.y(), 1)}" width="${Figures.fixed(layout.barWidth(), 1)}" height="${Figures.fixed(box.height(), 1)}"/>
      @endfor
      @if(bar.cut())
        <path class="queued" d="M${Figures.fixed(bar.middle(), 1)} 1l4 7h-8z"/>
      @endif
      @if(bar.limitY().isPresent())
        <path class="limit" d="M${Figures.fixed(bar.middle() - layout.slot() / 2, 1)} ${Figures.fixed(bar.limitY().getAsDouble(), 1)}h${Figures.fixed(layout.slot(), 1)}"/>
      @endif
    </g>
    @if(bar.labelled())
      <text x="${Figures.fixed(bar.middle(), 1)}" y="${BarChart.BASE + 20}" text-anchor="middle">${bar.name()}</text>
    @endif
  @endfor
</svg>
