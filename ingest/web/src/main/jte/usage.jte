@import jobstats.core.text.Figures
@import jobstats.insight.table.Mark
@import jobstats.insight.usage.*
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param UsagePage page
!{var fresh = page.answer(); var total = page.tally().total(); var texts = page.tally().totalTexts(); var trend = page.tally().trend();}
@template.layout(frame = frame, title = "Usage", refresh = fresh.isFilled() ? 60L : 2L, body = @`
  <div id="subject" class="heading" data-live>
    <h1>Usage of ${Show.text(page.visible().subject())}</h1>
    <span class="actions">
      <a class="button quiet" href="${frame.base()}${page.links().to("/report")}">Report</a>
      <a class="button quiet" href="${frame.base()}${page.links().to("/json")}">JSON</a>
    </span>
    @template.whoseSwitch(frame = frame, query = page.links().ofAnyone(), everyone = page.everyone(), own = page.visible().isOwn(), all = page.isOfEveryone())
  </div>
  @template.filters(frame = frame, filters = page.filters(), found = !page.tally().isEmpty())
  <section id="usage" data-live>
    @template.caveats(caveats = page.caveats())
    @if(!fresh.isFilled() && fresh.fault().isEmpty())
      <p class="none"><progress value="${fresh.progress()}" aria-label="Filled"></progress> ${Figures.percent(100 * fresh.progress())}</p>
    @endif
    @if(page.tally().isEmpty())
      @if(fresh.isFilled())<p class="card waiting">No job matches. Try a longer time, or fewer filters.</p>@endif
    @else
      <dl class="tiles">
        @template.tile(label = "Jobs", value = texts.get("jobs"), detail = "that started in the period")
        @template.usageTiles(total = total, config = page.tally().config())
        @if(total.waits().isPresent())
          @template.tile(label = "Median wait", value = texts.get("wait_median_seconds"), detail = "90% waited at most " + texts.get("wait_p90_seconds"))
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
      !{var first = page.ranked().notable();}
      <div class="heading ranked">
        <h2>${first.title()}</h2>
        <span class="actions"><a class="button quiet" href="${frame.base()}${page.links().jobs(UsageGroup.ALL, 1)}">All jobs in this order</a></span>
      </div>
      @if(first.jobs().isEmpty())
        <p class="card waiting">${first.whyNone()}</p>
      @else
        @template.rankedJobs(frame = frame, ranked = first)
      @endif
      @if(page.capacity().isPresent())
        $unsafe{page.capacity().get().chartsHtml()}
      @endif
    @endif
    <p class="none">${UsageReport.RULE} ${Mark.PAGE_LEGEND} ${String.join(" ", page.tally().notes())}@if(fresh.updated() > 0) As of ${Show.time(fresh.updated())} ${Show.zone()}.@endif</p>
  </section>
`)
