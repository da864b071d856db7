@import java.util.stream.Collectors
@import jobstats.insight.totals.Totals
@import jobstats.insight.usage.UsageConfig
@import jobstats.web.review.JobJson
@param Totals total
@param UsageConfig config
!{var texts = config.columns().stream().collect(Collectors.toMap(column -> column.name(), column -> column.forPage(total)));}
@template.tile(label = "Core-hours", value = texts.get("core_hours"), percent = JobJson.percent(total.cores().usedShare()), detail = texts.get("wasted_core_hours") + " wasted; " + texts.get("measured_core_percent") + " measured")
@if(total.gpus().held() > 0)
  @template.tile(label = "GPU-hours", value = texts.get("gpu_hours"), percent = JobJson.percent(total.gpus().usedShare()), detail = texts.get("wasted_gpu_hours") + " wasted; " + texts.get("measured_gpu_percent") + " measured")
@endif
@if(total.memoryGbHours().isPresent())
  @template.tile(label = "Memory GB-hours", value = texts.get("memory_gb_hours"), detail = texts.get("wasted_memory_gb_hours") + " wasted")
@endif
@if(total.kwh().isPresent())
  @template.tile(label = "Energy", value = texts.get("energy_kwh"), detail = total.grams().isPresent() ? texts.get("emissions_g") + " CO₂e" : "its carbon is not known")
@endif
@if(config.hasRates())
  @template.tile(label = "Cost", value = texts.get("cost"), detail = config.currency())
@endif
