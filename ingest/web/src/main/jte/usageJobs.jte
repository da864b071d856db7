@import jobstats.insight.table.Mark
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param UsageJobsPage page
!{var ranked = page.shown(); var period = ranked.tally().question().period();}
@template.layout(frame = frame, title = ranked.title(), body = @`
  <div class="heading">
    <h1>${ranked.title()}</h1>
    <span class="actions"><a class="button quiet" href="${frame.base()}${page.links().groups()}">Back to the usage</a></span>
  </div>
  <dl class="facts">
    <div><dt>Of</dt><dd>${Show.text(page.subject())}</dd></div>
    @for(int i = 0; i < page.group().keys().size(); i++)
      <div><dt>${page.group().keys().get(i).heading}</dt><dd>${Show.text(page.group().names().get(i))}</dd></div>
    @endfor
    <div><dt>Period</dt><dd>${period.words()}</dd></div>
  </dl>
  @template.caveats(caveats = page.caveats())
  @template.order(frame = frame, columns = ranked.choices(), chosen = ranked::isMeasure, link = page::rankedBy)
  <%-- Above the table, where a keyboard reaches it before fifty links. --%>
  @template.usagePager(frame = frame, page = page)
  @if(ranked.jobs().isEmpty())
    <p class="card waiting">${page.number() > 1 ? "The jobs end before this page." : "No job matches."}</p>
  @else
    @template.rankedJobs(frame = frame, ranked = ranked)
    @if(ranked.jobs().size() > UsagePage.MOST_JOBS)@template.usagePager(frame = frame, page = page, end = true)@endif
  @endif
  <p class="none">Each job has the figures of its part in the period. Times are in ${Show.zone()}. ${Mark.PAGE_LEGEND} ${ranked.tally().total().countedNote().orElse("")}</p>
`)
