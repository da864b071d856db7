@import java.time.Instant
@import java.time.ZoneId
@import java.util.List
@import java.util.OptionalDouble
@import jobstats.core.fault.Printable
@import jobstats.core.text.Figures
@import jobstats.insight.section.Section
@import jobstats.insight.table.Mark
@import jobstats.web.bundle.BundleData
@import jobstats.web.bundle.BundleTime
@import jobstats.web.bundle.EfficiencyLabel
@param BundleData run
@param List<String> pictures
@param List<Section> sections
!{var basis = run.basis();}
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'">
<title>Energy of job ${run.job().label()}</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin: 2rem 0 .5rem; font-size: 1.2rem } p, small { color: #566070; overflow-wrap: anywhere }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(13rem, 1fr)); gap: 1rem }
.cards div { border: 1px solid #d9dee6; border-radius: .5rem; padding: .8rem 1rem } .cards b { display: block; font-size: 1.6rem }
.scale { display: flex; gap: 3px; align-items: center; margin: .8rem 0 } .scale span { flex: 1; text-align: center; padding: .2rem; border-radius: .25rem; font-weight: 600 }
.scale .own { outline: 3px solid #1c2430; font-size: 1.6rem; margin: 0 4px }
.A { background: #57c785 } .B { background: #8fd46f } .C { background: #c9e265 } .D { background: #f7e463 } .E { background: #fbbf5e } .F { background: #f8965c } .G { background: #f2736b }
table { border-collapse: collapse; width: 100% } th, td { padding: .3rem .6rem .3rem 0; border-bottom: 1px solid #e6e9ef; text-align: left } .n { text-align: right }
h1, td:not(.n) { overflow-wrap: anywhere } td.n { white-space: nowrap } @media (max-width: 600px) { table { font-size: 12px } th, td { padding-right: .3rem } }
tbody th { font-weight: 400 } .scroll { overflow-x: auto } img { max-width: 100%; margin-top: 1rem }
.n + .text { padding-left: 1rem }
@media (max-width: 600px) {
  .stacked thead { display: none } .stacked tr { display: flex; flex-wrap: wrap; gap: 0 .8rem; padding: .3rem 0; border-bottom: 1px solid #e6e9ef }
  .cells.stacked tr > :is(th, td) { padding: 0; border: 0 } .stacked tbody th { font-weight: 600 } .stacked td::before { content: attr(data-label) " "; color: #566070 }
}
</style>
</head>
<body>
<main>
<h1>Energy of job ${run.job().label()}</h1>
<p>${Printable.of(run.details().name())} · ${run.details().user()} on ${run.job().cluster()} · ${Figures.count(run.job().allocation().nodes(), "node")}, ${Figures.count(run.job().allocation().cpus(), "CPU")}, ${Figures.count(run.job().allocation().gpus(), "GPU")} · ${Figures.duration(run.job().runSeconds())}<br>
Started ${String.join(", which is ", BundleTime.of(Instant.ofEpochSecond(run.job().start())).readings(ZoneId.systemDefault()))}</p>
<div class="cards">
  <div>Energy<b>${basis.energy(run.bill().kwh())}</b><small>${basis.words()}; the job's own share</small></div>
  @if(run.bill().grams().isPresent())
    <div>Carbon<b>${basis.carbon(run.bill().grams())} CO₂e</b><small>at ${Figures.brief(run.bill().intensity().get().gramsPerKwh())} g/kWh</small></div>
  @else
    <div>Carbon<b>unknown</b><small>the site has no intensity for that time</small></div>
  @endif
</div>
@if(basis.mark() != Mark.NONE)<p><small>${Mark.PAGE_LEGEND}</small></p>@endif
<p>These are the figures of <code>jobstats energy</code>. Others measure differently:</p>
<table>
  <tr><td>Processors, memory and GPUs, before PUE</td><td class="n">${basis.joules(OptionalDouble.of(run.joules()))}</td></tr>
  <tr><td>Whole servers, estimated with boards, fans, power supplies and PUE</td><td class="n">${basis.energy(OptionalDouble.of(run.serverKwhWithPue()))}</td></tr>
  @if(run.bill().intensity().isPresent())
    <tr><td>Carbon of the whole servers</td><td class="n">${basis.carbon(OptionalDouble.of(run.bill().intensity().get().grams(run.serverKwhWithPue())))} CO₂e</td></tr>
  @endif
</table>
<h2>Efficiency</h2>
@if(run.efficiency().isPresent())
  <div class="scale" role="img" aria-label="Label ${run.efficiency().get().label().name()}">
    @for(EfficiencyLabel label : EfficiencyLabel.values())
      <span class="${label.name() + (label == run.efficiency().get().label() ? " own" : "")}">${label.name()}</span>
    @endfor
  </div>
  <p>The measured processors and GPUs worked at ${run.efficiency().get().percent()} of their thermal design power. Cores of a socket that the job had only in part count for no more than their load. A high share means that they were busy; it does not say that the work was needed.</p>
@else
  <p>Unknown: it needs measured power, each device's thermal design power, and the job's CPU use.</p>
@endif
@if(!pictures.isEmpty())
  <h2>Power</h2>
  <img src="${pictures.getFirst()}" alt="The job's power over time">
@endif
<h2>Parts, before PUE</h2>
<table>
  <tr><th>Part</th><th>Basis</th><th class="n">Energy</th></tr>
  @for(var part : run.bill().energy().parts().entrySet())
    <tr><td>${part.getKey().toUpperCase(java.util.Locale.ROOT)}</td><td>${part.getValue().basis().words()}</td><td class="n">${Figures.energy(part.getValue().kwh())}</td></tr>
  @endfor
  @for(String part : run.bill().missing())
    <tr><td>${part.toUpperCase(java.util.Locale.ROOT)}</td><td>unknown, and left out</td><td></td></tr>
  @endfor
</table>
<h2>Tags</h2>
<table>
  <tr><th>Name</th><th class="n">From</th><th class="n">To</th><th class="n">Measured energy</th></tr>
  @for(var phase : run.phases())
    <tr><td>${Printable.of(phase.name())}</td><td class="n">${Figures.duration((long) phase.startSeconds())}</td><td class="n">${Figures.duration((long) phase.stopSeconds())}</td><td class="n">${phase.joules().isPresent() ? Figures.energy(phase.joules().getAsDouble() / 3.6e6) : "none"}</td></tr>
  @endfor
</table>
<h2>Acquisition</h2>
<p>From ${Instant.ofEpochSecond(run.job().start()).toString()} to ${Instant.ofEpochSecond(run.job().end()).toString()}, with a period of ${run.samplingPeriod().toMillis()} ms.
Quality: <b>${run.quality()}</b>; the least covered device was measured for ${Figures.percent(100 * run.coverage())} of the run, with ${Figures.count(run.holes(run.units()).size(), "hole")}. A hole counts at its device's mean power.</p>
@if(!run.units().isEmpty())
  <h2>Devices</h2>
  <table>
    <tr><th>Node</th><th>Device</th><th>Model</th><th class="n">TDP share</th><th class="n">Energy</th></tr>
    @for(var unit : run.units())
      <tr><td>${unit.node()}</td><td>${unit.gpu() ? unit.name() : "socket " + unit.name()}</td><td>${unit.model()}</td><td class="n">${unit.tdp().isPresent() ? Figures.brief(unit.tdp().getAsDouble()) + " W" : "unknown"}</td><td class="n">${Figures.energy(unit.joules() / 3.6e6)}</td></tr>
    @endfor
  </table>
  @for(String picture : pictures.stream().skip(1).toList())
    <img src="${picture}" alt="The power over time of ${picture.replaceAll("^image/energyscopium_plot_\\Q" + run.job().label() + "\\E_|\\.png$", "").replace('_', ' ')}">
  @endfor
  @if(!pictures.isEmpty() && pictures.size() <= run.units().size())
    <p>The first ${pictures.size() - 1} devices have plots; the estat file has them all.</p>
  @endif
@endif
@for(Section section : sections)
  <h2>${section.title()}</h2>
  @template.section(section = section)
@endfor
</main>
</body>
</html>
