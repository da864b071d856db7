@import jobstats.core.text.Figures
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@import jobstats.web.review.JobJson
@import jobstats.insight.assessment.Evidence
@import jobstats.insight.table.Mark
@param Frame frame
@param JobsPage page
@template.layout(frame = frame, title = page.title(), refresh = page.refreshSeconds(), body = @`
  <h1>${page.title()}</h1>
  @template.filters(frame = frame, filters = page.filters())
  <div class="listing">
    @template.totals(totals = page.totals())
    @if(page.jobs().isEmpty())
      <p class="card waiting">No job matches. Try a longer time, or fewer filters.</p>
    @else
      <div class="card scroll" tabindex="0" role="region" aria-label="Jobs">
        <table class="stacked">
          <thead>
          <tr>
            <th>Job</th>
            @if(page.everyone())<th>User</th>@endif
            <th>State</th><th>Started</th><th class="n">Run time</th><th class="n">Cores</th><th class="n">GPUs</th>
            <th>CPU</th><th>Memory</th><th>GPU</th><th class="n">Energy</th>
          </tr>
          </thead>
          <tbody id="rows" data-live>
          @for(var one : page.jobs())
            !{var job = one.job(); var now = page.now(one); var diagnosis = page.diagnoses().of(one);}
            <tr>
              <th scope="row" class="name"><a href="${frame.base()}${JobLinks.page(job)}"><b>${job.label()}</b> ${Show.text(one.details().name())}</a></th>
              @if(page.everyone())<td data-label="User">${one.details().user()}</td>@endif
              <td data-label="State"><span class="badge ${Show.tone(one.attempt().state())}">${Show.state(one.attempt().state())}</span>@if(one.evidence() == Evidence.INCOMPLETE) <span class="none">incomplete data</span>@endif@if(now.isPresent()) <span class="none">figures of now</span>@endif</td>
              <td data-label="Started">${Show.time(job.start())}</td>
              <td data-label="Run time" class="n">${Figures.duration(job.runSeconds())}</td>
              <td class="n wide">${job.allocation().cpus()}</td>
              <td class="n wide">${job.allocation().gpus() > 0 ? Show.count(job.allocation().gpus()) : ""}</td>
              <td data-label="CPU">@template.meter(percent = JobJson.percent(now.isPresent() ? now.get().cpu() : one.efficiency().cpu()), grade = diagnosis.cpuGrade())</td>
              <td data-label="Memory">@template.meter(percent = JobJson.percent(now.isPresent() ? now.get().memory() : one.efficiency().memory()))</td>
              @if(job.allocation().usesGpu())
                <td data-label="GPU">@template.meter(percent = JobJson.percent(now.isPresent() ? now.get().gpu() : one.efficiency().gpu()), grade = diagnosis.gpuGrade())@if(now.isPresent() && now.get().idlePeriod().isPresent()) <span class="badge bad">${Show.idle(now.get())}</span>@endif</td>
              @else
                <td class="wide"></td>
              @endif
              <td class="n wide">${Show.energy(one)}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
    <nav id="pager" class="pager" aria-label="Pages" data-live>
      <span>@if(!page.jobs().isEmpty())Jobs ${page.position()}@endif</span>
      @if(page.previous().isPresent())
        <a class="button quiet" href="${frame.base()}/jobs${page.filters().query().text()}">Newest</a>
        <a class="button quiet" rel="prev" href="${frame.base()}/jobs${page.previous().get().text()}">Newer</a>
      @endif
      @if(page.next().isPresent())
        <a class="button quiet" rel="next" href="${frame.base()}/jobs${page.next().get().text()}">Older</a>
      @endif
    </nav>
  </div>
  <p class="none">These are the jobs that ran in those days, each counted in full, as in <code>jobstats list</code>. <a href="${frame.base()}/usage">Usage</a> counts only the part in the period. Times are in ${Show.zone()}. ${Mark.PAGE_LEGEND}</p>
`)
