@import java.util.Optional
@import jobstats.core.text.Figures
@import jobstats.web.page.Show
@import jobstats.insight.totals.*
@import jobstats.web.review.JobJson
@import jobstats.web.state.SlowResults
@param Optional<SlowResults.Dated<Totals>> totals
<section id="totals" data-live aria-label="Totals">
  @if(totals.isEmpty())
    <p class="card waiting" role="status">Adding up the jobs…</p>
  @elseif(totals.get().value().jobs() > 0)
    !{var all = totals.get().value(); var used = all.efficiency(); var cores = all.cores(); var gpus = all.gpus(); var withEnergy = all.count(Summand.ENERGY_JOBS); var withCarbon = all.count(Summand.EMISSIONS_JOBS); var incomplete = all.count(Summand.INCOMPLETE_JOBS);}
    @if(totals.get().outdated())
      <p class="none" role="status">Adding up the jobs again… These totals are from before.</p>
    @elseif(totals.get().seconds() > 15)
      <p class="none" role="status">These totals were counted ${Figures.duration(totals.get().seconds())} ago, and lack what has happened since.</p>
    @endif
    <dl class="tiles" aria-busy="${totals.get().outdated() ? "true" : "false"}">
      @template.tile(label = "Jobs", value = Show.count(all.jobs()), detail = Show.count(all.count(Summand.MEASURED_JOBS)) + " with a summary" + (incomplete > 0 ? "; " + Show.count(incomplete) + " incomplete" : ""))
      @template.tile(label = "CPU efficiency", value = Show.percent(used.cpu()), percent = JobJson.percent(used.cpu()), detail = Show.hours(cores.held()) + " core-hours held" + (used.cpu().isPresent() ? "; " + Show.hours(cores.idle()) + " seen idle" : ""))
      @template.tile(label = "Memory efficiency", value = Show.percent(used.memory()), percent = JobJson.percent(used.memory()), detail = "peak, of what was allocated")
      @if(all.usesGpu())
        @template.tile(label = "GPU efficiency", value = Show.percent(used.gpu()), percent = JobJson.percent(used.gpu()), detail = Show.hours(gpus.held()) + " GPU-hours held" + (used.gpu().isPresent() ? "; " + Show.hours(gpus.idle()) + " seen idle" : ""))
      @endif
      @if(all.kwh().isPresent())
        @template.tile(label = "Energy", value = Columns.ENERGY.forPage(all), detail = all.energyBasis().words() + (withEnergy < all.jobs() ? "; unknown for " + Show.count(all.jobs() - withEnergy) : ""))
      @endif
      @if(all.grams().isPresent())
        @template.tile(label = "Carbon", value = Columns.CARBON.forPage(all), detail = "CO₂e" + (withCarbon < all.jobs() ? ", of " + Show.count(withCarbon) + " jobs" : ""))
      @endif
    </dl>
    @if(all.gpuEnergyNote().isPresent())<details id="energy-note" class="none"><summary>Why the energy is not exact</summary>${all.gpuEnergyNote().get()}</details>@endif
  @endif
</section>
