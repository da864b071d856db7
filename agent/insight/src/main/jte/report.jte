@import jobstats.core.fault.Printable
@import jobstats.core.text.Figures
@import jobstats.insight.table.Mark
@import jobstats.insight.totals.Summand
@import jobstats.insight.usage.*
@param UsageReport report
@param String greeting
!{var tally = report.tally(); var period = tally.question().period(); var total = tally.total(); var figures = UsageReport.figures(tally); var lines = tally.ranked();}
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Usage of ${Printable.of(report.subject())}</title>
<style>
body { max-width: 1240px; margin: 32px auto; padding: 0 16px; background: #fff; color: #171c26; font: 14px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font-size: 24px; overflow-wrap: anywhere; } h2 { margin: 28px 0 8px; font-size: 17px; break-after: avoid; }
p, dt, thead, figcaption span { color: #5b6576; } dl, dd, figure { margin: 0; } li { margin-bottom: 8px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)); gap: 12px; }
.plots { display: flex; flex-wrap: wrap; gap: 12px; } .plots figure { flex: 1 1 380px; max-width: 620px; break-inside: avoid; }
.tiles div { padding: 10px 14px; border: 1px solid #e1e5eb; border-radius: 10px; }
.caveat { padding: 8px 14px; border-left: 4px solid #e07b00; background: #fff6e9; color: #171c26; }
.tiles dd { font-size: 21px; font-weight: 650; white-space: nowrap; } .scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 6px; border-bottom: 1px solid #e1e5eb; text-align: left; font-weight: 400; }
thead th { font-weight: 600; } thead { font-size: 12px; } .n { text-align: right; } td.n { white-space: nowrap; } thead th { vertical-align: bottom; }
.total td { font-weight: 600; }
.trend text { fill: #5b6576; font-size: 12px; } .grid { stroke: #e1e5eb; } figcaption span { margin-left: 10px; font-size: 12px; }
.used { fill: #2563eb; color: #2563eb; } .wasted { fill: #e07b00; color: #e07b00; } .unseen { fill: #b8c0cc; color: #b8c0cc; }
.queued { fill: #b9a0f2; color: #b9a0f2; } .limit { stroke: #171c26; stroke-width: 2; color: #171c26; }
.key span { margin-left: 10px; white-space: nowrap; } .pool { margin-bottom: 12px; } .pool p { margin: 2px 0; } .pool table { font-size: 12px; }
@media screen and (max-width: 720px) {
  .tiles { grid-template-columns: 1fr 1fr; } .tiles dd { font-size: 18px; }
  .stacked thead { display: none; } .stacked, .stacked tbody { display: block; } .trend text { font-size: 17px; }
  .stacked tr { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 6px 8px; padding: 10px 0; border-top: 1px solid #e1e5eb; }
  .stacked td { padding: 0; border: 0; text-align: left; white-space: normal; overflow-wrap: anywhere; }
  .stacked td:first-child { grid-column: 1 / -1; font-weight: 600; }
  .stacked [data-label]::before { content: attr(data-label); display: block; color: #5b6576; font-size: 11px; font-weight: 400; }
}
@media print { body { margin: 0; font-size: 11px; } .scroll { overflow: visible; } }
</style>
</head>
<body>
<main>
<h1>Usage of ${Printable.of(report.subject())}</h1>
<p>${period.words()} (${period.zone().getId()})</p>
@for(var line : greeting.lines().filter(text -> !text.isBlank()).toList())
  <p>${Printable.of(line)}</p>
@endfor
@for(var caveat : report.caveats().sentences())
  <p class="caveat">${caveat}</p>
@endfor
<dl class="tiles">
  @for(var tile : report.tiles())
    <div><dt>${tile.pageHeading()}</dt><dd>${tile.forPage(total)}</dd></div>
  @endfor
</dl>
@if(report.capacity().isPresent())
  <h2>Capacity</h2>
  <table>
    @for(var line : report.capacity().get().text().lines().entrySet())
      <tr><td>${line.getKey()}</td><td>${line.getValue()}</td></tr>
    @endfor
  </table>
  @for(var note : report.capacity().get().notes())
    <p>${note}</p>
  @endfor
  $unsafe{report.capacity().get().chartsHtml()}
@endif
<h2>Trend, by ${period.step().key()}</h2>
<div class="plots">
  @for(var chart : TrendChart.of(total))
    <figure>
      <figcaption><b>${chart.title()}</b>@for(var part : TrendChart.PARTS)<span><b class="${part.getKey()}">■</b> ${part.getValue()}</span>@endfor</figcaption>
      @template.trend(title = chart.title(), layout = chart.layout(tally.trend()))
    </figure>
  @endfor
</div>
<h2>The changes that would save most</h2>
@if(tally.savings().isEmpty())
  <p>No job with complete data shows a clear cause of waste.</p>
@else
  <ol>
    @for(var saving : tally.savings())
      <li><b>${saving.waste().remedy}</b><br>${saving.extent()} <code>${saving.command()}</code> shows the worst.</li>
    @endfor
  </ol>
@endif
<h2>By ${String.join(" and ", tally.keys().stream().map(key -> key.key().replace('_', ' ')).toList())}</h2>
<div class="scroll" tabindex="0" role="region" aria-label="Groups"><table class="stacked">
  <thead><tr>@for(var key : tally.keys())<th>${key.heading}</th>@endfor@for(var figure : figures)<th class="n">${figure.pageHeading()}</th>@endfor</tr></thead>
  @for(var line : lines.subList(0, Math.min(lines.size(), UsageReport.MOST_LINES)))
    <tr>@for(var name : line.keys())<td>${Printable.of(name)}</td>@endfor@for(var figure : figures)<td class="n" data-label="${figure.pageHeading()}">${figure.forPage(line.sums())}</td>@endfor</tr>
  @endfor
  <tr class="total"><td colspan="${tally.keys().size()}">Total</td>@for(var figure : figures)<td class="n" data-label="${figure.pageHeading()}">${figure.forPage(total)}</td>@endfor</tr>
</table></div>
@if(lines.size() > UsageReport.MOST_LINES)
  <p>These are ${UsageReport.MOST_LINES} of ${lines.size()} groups. The total is of all.</p>
@endif
@if(!tally.worst().isEmpty())
  <h2>The most wasteful jobs</h2>
  <div class="scroll" tabindex="0" role="region" aria-label="The most wasteful jobs"><table class="stacked">
    <thead><tr><th>Job</th><th>Name</th><th>User</th><th>Why</th><th class="n">Core-hours wasted</th><th class="n">GPU-hours wasted</th></tr></thead>
    @for(var job : tally.worst())
      <tr>
        <td>${tally.nameOf(job)}</td><td data-label="Name">${Printable.excerpt(job.name(), 60)}</td><td data-label="User">${Printable.of(job.groups().user())}</td><td data-label="Why">${job.waste().words}</td>
        <td class="n" data-label="Core-hours wasted">${Figures.amount(job.sums().get(Summand.WASTED_CORE_HOURS))}</td><td class="n" data-label="GPU-hours wasted">${Figures.amount(job.sums().get(Summand.WASTED_GPU_HOURS))}</td>
      </tr>
    @endfor
  </table></div>
@endif
<p>${UsageReport.RULE} ${Mark.PAGE_LEGEND} ${String.join(" ", tally.notes())}</p>
</main>
</body>
</html>
