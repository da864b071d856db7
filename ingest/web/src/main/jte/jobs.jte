@import jobstats.core.text.Figures
@import jobstats.insight.assessment.Evidence
@import jobstats.insight.table.Mark
@import jobstats.insight.totals.Totals
@import jobstats.web.http.Frame
@import jobstats.web.job.Ranking
@import jobstats.web.page.*
@import jobstats.web.review.JobJson
@param Frame frame
@param JobsPage page
!{var columns = page.columns(); var sorted = columns.order().isPresent(); var running = page.running(); var list = frame.base() + "/jobs";}
@template.layout(frame = frame, title = page.scope().title("jobs"), refresh = page.refreshSeconds(), body = @`
  <a class="skip" href="#pager">Skip to the list and its pages</a>
  @template.whose(frame = frame, scope = page.scope(), query = page.filters().query(), noun = "jobs")
  @template.filters(frame = frame, filters = page.filters(), found = !page.jobs().isEmpty(), order = @`
    <label class="narrow">Sort by
      <select name="sort">
        <option value="">End time</option>
        @for(var heading : JobColumns.ALL)<option value="${heading.name()}" selected="${heading.name().equals(columns.sorted())}">${heading.words()}</option>@endfor
        @if(columns.isSortedByOther())<option selected>${columns.sorted()}</option>@endif
      </select>
    </label>
    <label class="narrow">Order
      <select name="reverse">
        <option value="">Usual</option>
        <option value="1" selected="${columns.isReversed()}">Reversed</option>
      </select>
    </label>
  `)
  @template.totals(totals = page.totals())
  <nav id="pager" class="pager" aria-label="Pages" tabindex="-1" data-live>
    <span>@if(!page.jobs().isEmpty())Jobs ${page.position()}${columns.words()}@endif</span>
    @if(page.previous().isPresent())
      <a class="button quiet" href="${list}${page.filters().query().text()}">${sorted ? "First" : "Newest"}</a>
      <a class="button quiet" rel="prev" href="${list}${page.previous().get().text()}">${sorted ? "Previous" : "Newer"}</a>
    @endif
    @if(page.next().isPresent())
      <a class="button quiet" rel="next" href="${list}${page.next().get().text()}">${sorted ? "Next" : "Older"}</a>
    @endif
    @if(sorted)<a class="button quiet" href="${list}${columns.unsorted().text()}">Latest first</a>@endif
  </nav>
  <div id="states" data-live>
    @if(sorted)
      @template.progress(answer = page.slice().sorting().orElseThrow(), doing = "Sorting the jobs… A shorter time, or more filters, would be faster.")
    @endif
    @template.reading(frame = frame, reading = running)
  </div>
  <div id="rows" data-live>
    @if(page.jobs().isEmpty())
      @if(!page.slice().isAwaited())<p class="card waiting">No job matches. Try a longer time, or fewer filters.</p>@endif
    @else
      <div class="card scroll" tabindex="0" role="region" aria-label="Jobs">
        <table class="stacked jobs">
          <thead>
          <tr>
            @for(var heading : page.headings())
              <th class="${heading.style()}" aria-sort="${columns.direction(heading)}"><a href="${list}${columns.link(heading).text()}">${heading.words()}</a></th>
            @endfor
          </tr>
          </thead>
          <tbody>
          @for(var one : page.jobs())
            !{var job = one.job(); var now = page.now(one); var diagnosis = page.diagnoses().of(one); var sums = Totals.of(one); var gpu = job.allocation().usesGpu();}
            <tr>
              <th scope="row" class="name"><a href="${frame.base()}${JobLinks.page(job)}"><b>${job.label()}</b> ${Show.text(one.details().name())}</a></th>
              @if(page.scope().hasSeveralUsers())<td data-label="User" class="user">${one.details().user()}</td>@endif
              <td data-label="State">
                <span class="badge ${Show.tone(one.attempt().state())}">${Show.state(one.attempt().state())}</span>
                @if(one.evidence() == Evidence.INCOMPLETE)
                  <span class="none">incomplete data</span>
                @elseif(now.isPresent() && running.fault().isEmpty())
                  <span class="none">figures of ${running.isOld() ? Figures.duration(running.seconds()) + " ago" : "now"}</span>
                @elseif(job.running() && running.snapshot().isEmpty())
                  <span class="none">being read…</span>
                @endif
              </td>
              <td data-label="Started">${Show.time(job.start())}</td>
              <td data-label="Run time" class="n">${Figures.duration(job.runSeconds())}</td>
              <td data-label="Cores" class="n ${columns.narrowStyle("cores")}">${job.allocation().cpus()}</td>
              <td data-label="GPUs" class="n ${columns.narrowStyle("gpus")}">${job.allocation().gpus() > 0 ? Show.count(job.allocation().gpus()) : ""}</td>
              <td data-label="CPU">@template.meter(percent = JobJson.percent(now.isPresent() ? now.get().cpu() : one.efficiency().cpu()), grade = diagnosis.cpuGrade())</td>
              <td data-label="Memory">@template.meter(percent = JobJson.percent(now.isPresent() ? now.get().memory() : one.efficiency().memory()))</td>
              @if(gpu)
                <td data-label="GPU" class="idle">@template.meter(percent = JobJson.percent(now.isPresent() ? now.get().gpu() : one.efficiency().gpu()), grade = diagnosis.gpuGrade())@if(now.isPresent() && now.get().idlePeriod().isPresent()) <span class="badge bad">${TopPage.idle(now.get())}</span>@endif</td>
              @else
                <td class="wide"></td>
              @endif
              <td data-label="Core-hours wasted" class="n ${columns.narrowStyle("wasted_core_hours")}">${Show.hours(sums.cores().wasted())}</td>
              <td data-label="GPU-hours wasted" class="n ${gpu ? columns.narrowStyle("wasted_gpu_hours") : "wide"}">${gpu ? Show.hours(sums.gpus().wasted()) : ""}</td>
              <td data-label="Energy" class="n ${columns.narrowStyle("energy_kwh")}">${Show.energy(one)}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
      @if(page.next().isPresent())
        <div class="pager end"><a class="button quiet" rel="next" href="${list}${page.next().get().text()}">More jobs</a></div>
      @endif
      @if(sorted)
        <p class="none remark">Jobs that lack the figure come last, and a running job has no stored efficiency yet.@if(page.slice().isCut()) All jobs were sorted, and the list ends after the first ${Show.count(Ranking.MOST_JOBS)}.@endif</p>
      @endif
    @endif
  </div>
  <p class="none">These are the jobs that ran in those days, each counted in full, as in <code>jobstats list</code>. <a href="${frame.base()}/usage">Usage</a> counts only the part in the period. Times are in ${Show.zone()}. ${Mark.PAGE_LEGEND}</p>
`)
