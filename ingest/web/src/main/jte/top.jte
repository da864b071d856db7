@import jobstats.core.text.Figures
@import jobstats.insight.table.Mark
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@import jobstats.web.review.JobJson
@param Frame frame
@param TopPage page
!{var jobs = page.jobs();}
@template.layout(frame = frame, title = page.scope().title("running jobs"), refresh = page.refreshSeconds(), body = @`
  @template.whose(frame = frame, scope = page.scope(), query = page.filters().query(), noun = "running jobs")
  @template.filters(frame = frame, filters = page.filters(), found = !page.reading().jobs().isEmpty())
  <section id="running" data-live>
    @template.reading(frame = frame, reading = page.reading())
    @if(page.reading().snapshot().isEmpty())
      <p class="card waiting" role="status">Reading the running jobs…</p>
    @elseif(jobs.isEmpty())
      <p class="card waiting">${page.doubt().orElse("No running job matches.")}</p>
    @else
      @if(page.doubt().isPresent())<p class="none remark">${page.doubt().get()}</p>@endif
      <div class="card scroll" tabindex="0" role="region" aria-label="Running jobs">
        <table class="stacked jobs">
          <thead>
          <tr>
            <th>Job</th><th>User</th><th class="n">Run time</th><th class="n">Cores</th><th class="n">GPUs</th>
            <th>CPU</th><th>Memory</th><th>GPU</th><th>Idle GPUs</th><th class="n">Idle GPU-hours</th>
          </tr>
          </thead>
          <tbody>
          @for(var now : jobs.subList(0, Math.min(jobs.size(), TopPage.MOST_ROWS)))
            !{var job = now.job();}
            <tr>
              <th scope="row" class="name"><a href="${frame.base()}${JobLinks.page(job)}"><b>${job.label()}</b> ${Show.text(now.attempt().details().name())}</a></th>
              <td data-label="User">${now.attempt().details().user()}</td>
              <td data-label="Run time" class="n">${Figures.duration(job.runSeconds())}</td>
              <td class="n wide">${job.allocation().cpus()}</td>
              <td class="n wide">${job.allocation().gpus() > 0 ? Show.count(job.allocation().gpus()) : ""}</td>
              <td data-label="CPU">@template.meter(percent = JobJson.percent(now.cpu()))</td>
              <td data-label="Memory">@template.meter(percent = JobJson.percent(now.memory()))</td>
              @if(job.allocation().usesGpu())
                <td data-label="GPU">@template.meter(percent = JobJson.percent(now.gpu()))</td>
                <td data-label="Idle GPUs" class="idle">@if(now.idlePeriod().isPresent())<span class="badge bad">${TopPage.idle(now)}</span>@else<span class="none">${now.idleness().isPresent() ? "none" : "not known"}</span>@endif</td>
                <td data-label="Idle GPU-hours" class="n${now.idlePeriod().isPresent() ? "" : " wide"}">@if(now.idlePeriod().isPresent())${Mark.atLeast(now.isLongestIdleLonger()).onPages}${Show.hours(now.idleGpuSeconds().orElseThrow() / 3600)}@endif</td>
              @else
                <td class="wide" colspan="3"></td>
              @endif
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
      <p class="none">The figures are of the last minutes. Jobs that leave the most GPU time idle come first@if(jobs.size() > TopPage.MOST_ROWS), and these are ${TopPage.MOST_ROWS} of ${Show.count(jobs.size())}@endif.</p>
    @endif
  </section>
`)
