@import jobstats.core.text.Figures
@import jobstats.web.page.Show
@import jobstats.web.review.JobJson
@import jobstats.insight.diagnosis.Diagnosis
@param Diagnosis diagnosis
!{var assessed = diagnosis.job(); var job = assessed.job(); var used = assessed.efficiency(); var bill = assessed.bill(); var limit = assessed.details().timeLimit();}
<dl class="tiles">
  @template.tile(label = "CPU efficiency", value = Show.percent(used.cpu()), percent = JobJson.percent(used.cpu()), grade = diagnosis.cpuGrade(), detail = "of " + Figures.count(job.allocation().cpus(), "core"))
  @template.tile(label = "Peak memory", value = Show.percent(used.memory()), percent = JobJson.percent(used.memory()), detail = Show.sizes(used.memory()))
  @if(job.allocation().usesGpu())
    @template.tile(label = "GPU efficiency", value = Show.percent(used.gpu()), percent = JobJson.percent(used.gpu()), grade = diagnosis.gpuGrade(), detail = job.allocation().gpus() > 0 ? "of " + Figures.count(job.allocation().gpus(), "GPU") : "of a shared GPU")
    @template.tile(label = "Peak GPU memory", value = Show.percent(used.gpuMemory()), percent = JobJson.percent(used.gpuMemory()), detail = Show.sizes(used.gpuMemory()))
  @endif
  @template.tile(label = "Run time", value = Figures.duration(job.runSeconds()), percent = JobJson.percent(assessed.time()), detail = (limit.isPresent() ? "of " + Figures.duration(limit.getAsLong()) : "no limit of its own") + (job.suspended() > 0 ? "; suspended for " + Figures.duration(job.suspended()) : ""))
  @if(bill.kwh().isPresent())
    @template.tile(label = "Energy", value = Show.energy(assessed), detail = bill.basisText() + (bill.grams().isPresent() ? "; " + (Show.carbon(assessed) + " CO₂e").replace(" ", "\u00a0") : ""))
  @endif
</dl>
