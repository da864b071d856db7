@import jobstats.core.text.Figures
@import jobstats.insight.usage.TrendChart
@param String title
@param TrendChart.Layout layout
<svg class="trend" viewBox="0 0 ${TrendChart.WIDTH} ${TrendChart.BASE + 26}" role="img" aria-label="${title} over time">
  @for(var line : layout.gridLines())
    <path class="grid" d="M${TrendChart.LEFT} ${Figures.fixed(line.y(), 1)}H${TrendChart.WIDTH}"/>
    <text x="${TrendChart.LEFT - 6}" y="${Figures.fixed(line.y(), 1)}" dy="4" text-anchor="end">${line.label()}</text>
  @endfor
  @for(var bar : layout.bars())
    <g>
      <title>${bar.step()}: ${Figures.amount(bar.hours().held())} held, ${Figures.amount(bar.hours().idle().orElse(0))} wasted</title>
      @for(var box : bar.boxes())
        <rect class="${box.part()}" x="${Figures.fixed(bar.middle() - layout.barWidth() / 2, 1)}" y="${Figures.fixed(box.y(), 1)}" width="${Figures.fixed(layout.barWidth(), 1)}" height="${Figures.fixed(box.height(), 1)}"/>
      @endfor
    </g>
    @if(bar.labelled())
      <text x="${Figures.fixed(bar.middle(), 1)}" y="${TrendChart.BASE + 20}" text-anchor="middle">${bar.step()}</text>
    @endif
  @endfor
</svg>
