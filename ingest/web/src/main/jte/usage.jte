@import jobstats.core.text.Figures
@import jobstats.insight.table.Mark
@import jobstats.insight.usage.*
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@import jobstats.web.review.JobJson
@param Frame frame
@param UsagePage page
!{var fresh = page.answer(); var total = page.tally().total(); var texts = page.tally().totalTexts(); var trend = page.tally().trend();}
@template.layout(frame = frame, title = "Usage", refresh = fresh.isFilled() ? 60L : 2L, body = @`
  <div class="heading">
    <h1>Usage of ${Show.text(page.subject())}</h1>
    <span class="actions">
      <a class="button quiet" href="${frame.base()}/api/v1/usage/report${page.query().text()}">Report</a>
      <a class="button quiet" href="${frame.base()}/api/v1/usage${page.query().text()}">JSON</a>
    </span>
  </div>
  @template.filters(frame = frame, filters = page.filters())
  <section id="usage" data-live>
    @for(var caveat : page.caveats().sentences())
      <p class="card note WARNING" role="status">${caveat}</p>
    @endfor
    @if(!fresh.isFilled() && fresh.fault().isEmpty())
      <p class="none"><progress value="${fresh.progress()}" aria-label="Filled"></progress> ${Figures.percent(100 * fresh.progress())}</p>
    @endif
    @if(page.tally().isEmpty())
      @if(fresh.isFilled())<p class="card waiting">No job matches. Try a longer time, or fewer filters.</p>@endif
    @else
      <dl class="tiles">
        @template.tile(label = "Jobs", value = texts.get("jobs"), detail = "that started in the period")
        @template.tile(label = "Core-hours", value = texts.get("core_hours"), percent = JobJson.percent(total.cores().usedShare()), detail = texts.get("wasted_core_hours") + " wasted; " + texts.get("measured_core_percent") + " measured")
        @if(total.gpus().held() > 0)
          @template.tile(label = "GPU-hours", value = texts.get("gpu_hours"), percent = JobJson.percent(total.gpus().usedShare()), detail = texts.get("wasted_gpu_hours") + " wasted; " + texts.get("measured_gpu_percent") + " measured")
        @endif
        @if(total.memoryGbHours().isPresent())
          @template.tile(label = "Memory GB-hours", value = texts.get("memory_gb_hours"), detail = texts.get("wasted_memory_gb_hours") + " wasted")
        @endif
        @if(total.waits().isPresent())
          @template.tile(label = "Median wait", value = texts.get("wait_median_seconds"), detail = "90% waited at most " + texts.get("wait_p90_seconds"))
        @endif
        @if(total.kwh().isPresent())
          @template.tile(label = "Energy", value = texts.get("energy_kwh"), detail = total.grams().isPresent() ? texts.get("emissions_g") + " CO₂e" : "of the jobs")
        @endif
        @if(page.tally().config().hasRates())
          @template.tile(label = "Cost", value = texts.get("cost"), detail = page.tally().config().currency())
        @endif
      </dl>
      <div class="plots">
        @for(var chart : TrendChart.of(total))
          <figure class="card">
            <figcaption>${chart.title()} by ${page.tally().question().period().step().key()}@for(var part : TrendChart.PARTS)<span><b class="${part.getKey()}">■</b> ${part.getValue()}</span>@endfor</figcaption>
            $unsafe{chart.svg(trend)}
          </figure>
        @endfor
      </div>
      @if(page.capacity().isPresent())
        !{var capacity = page.capacity().get().text();}
        @if(!capacity.lines().isEmpty())
          <dl class="card capacity">
            @for(var line : capacity.lines().entrySet())
              <div><dt>${line.getKey()}</dt><dd>${line.getValue()}</dd></div>
            @endfor
          </dl>
        @endif
        @for(var note : capacity.notes())
          <p class="none">${note}</p>
        @endfor
      @endif
      @template.groups(frame = frame, page = page)
      @if(!page.tally().worst().isEmpty())
        <h2>The most wasteful jobs</h2>
        <div class="card scroll" tabindex="0" role="region" aria-label="The most wasteful jobs">
          <table class="stacked">
            <thead><tr><th>Job</th><th>User</th><th>Started</th><th>Why</th><th class="n">Core-hours wasted</th><th class="n">GPU-hours wasted</th></tr></thead>
            <tbody>
            @for(var job : page.tally().worst())
              <tr>
                <th scope="row" class="name"><a href="${frame.base()}${page.of(job)}"><b>${page.tally().nameOf(job)}</b> ${Show.text(job.name())}</a></th>
                <td data-label="User">${Show.text(job.groups().user())}</td>
                <td class="wide">${Show.time(job.start())}</td>
                <td class="wide">${job.waste().words}</td>
                <td data-label="Core-hours wasted" class="n">${Show.hours(job.sums().cores().wasted())}</td>
                <td data-label="GPU-hours wasted" class="n">${Show.hours(job.sums().gpus().idle())}</td>
              </tr>
            @endfor
            </tbody>
          </table>
        </div>
      @endif
      @if(page.capacity().isPresent())
        $unsafe{page.capacity().get().chartsHtml()}
      @endif
    @endif
    <p class="none">${UsageReport.RULE} ${Mark.PAGE_LEGEND} ${String.join(" ", page.tally().notes())}@if(fresh.updated() > 0) As of ${Show.time(fresh.updated())} ${Show.zone()}.@endif</p>
  </section>
`)
