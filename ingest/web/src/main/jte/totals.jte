@import java.util.Optional
@import jobstats.web.page.Show
@import jobstats.web.usage.SearchTotals
@param Optional<SearchTotals> breakdown
<section id="totals" data-live aria-label="Totals">
  @if(breakdown.isEmpty())
    <p class="card waiting" role="status">Adding up the jobs…</p>
  @elseif(breakdown.get().all().jobs() > 0)
    !{var all = breakdown.get().all();}
    <dl class="tiles">
      @template.tile(label = "Jobs", value = Show.count(all.jobs()), detail = Show.count(all.measured()) + " with a summary")
      @template.tile(label = "CPU efficiency", value = Show.percent(all.cpuPercent()), percent = all.cpuPercent(), detail = Show.hours(all.coreHours()) + " core-hours held; " + Show.hours(all.idleCoreHours()) + " seen idle")
      @template.tile(label = "Memory efficiency", value = Show.percent(all.memoryPercent()), percent = all.memoryPercent(), detail = "peak, of what was allocated")
      @if(all.gpuHours() > 0)
        @template.tile(label = "GPU efficiency", value = Show.percent(all.gpuPercent()), percent = all.gpuPercent(), detail = Show.hours(all.gpuHours()) + " GPU-hours held; " + Show.hours(all.idleGpuHours()) + " seen idle")
      @endif
      @if(all.kwh().isPresent())
        @template.tile(label = "Energy", value = Show.energy(all), detail = (all.estimated() ? "with estimates" : "measured") + (all.withEnergy() < all.jobs() ? "; incomplete for " + Show.count(all.jobs() - all.withEnergy()) : ""))
      @endif
      @if(all.grams().isPresent())
        @template.tile(label = "Carbon", value = Show.carbon(all), detail = "CO₂e" + (all.withCarbon() < all.jobs() ? ", of " + Show.count(all.withCarbon()) + " jobs" : ""))
      @endif
    </dl>
  @endif
</section>
