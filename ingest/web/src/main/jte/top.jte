@import jobstats.core.text.Figures
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@import jobstats.web.review.JobJson
@param Frame frame
@param TopPage page
!{var jobs = page.jobs();}
@template.layout(frame = frame, title = "Running now", refresh = page.refreshSeconds(), body = @`
  <h1>Running now</h1>
  @template.filters(frame = frame, filters = page.filters())
  <section id="running" data-live>
    @if(page.fault().isPresent())
      <p class="card note WARNING" role="status">${page.fault().get()}</p>
    @endif
    @if(page.snapshot().isEmpty())
      <p class="card waiting" role="status">Reading the running jobs…</p>
    @elseif(jobs.isEmpty())
      <p class="card waiting">No running job matches.</p>
    @else
      <div class="card scroll" tabindex="0" role="region" aria-label="Running jobs">
        <table class="stacked">
          <thead>
          <tr>
            <th>Job</th><th>User</th><th class="n">Run time</th><th class="n">Cores</th><th class="n">GPUs</th>
            <th>CPU</th><th>Memory</th><th>GPU</th><th>Idle GPUs</th>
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
                <td data-label="Idle GPUs">@if(now.idlePeriod().isPresent())<span class="badge bad">${Show.idle(now)}</span>@else<span class="none">${now.idleness().isPresent() ? "none" : "not known"}</span>@endif</td>
              @else
                <td class="wide"></td><td class="wide"></td>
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
