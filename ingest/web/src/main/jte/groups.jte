@import jobstats.insight.usage.*
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param UsagePage page
!{var columns = UsageReport.figures(page.tally()); var lines = page.lines(); var keys = page.tally().keys();}
<nav id="groups" class="tabs" aria-label="Group by">
  @for(var key : page.choices())
    <a href="${frame.base()}${page.links().with("by", key.key()).to("")}" aria-current="${keys.contains(key) ? "true" : "false"}">${key.heading}</a>
  @endfor
</nav>
<div class="narrow">@template.order(frame = frame, columns = columns, chosen = page::isSorted, link = figure -> page.links().with("sort", figure).groups(), usual = UsageKey.hasTime(keys) ? keys.getFirst().heading : "Waste")</div>
<div class="card scroll" tabindex="0" role="region" aria-label="Groups">
  <table class="stacked figures groups">
    <thead>
    <tr>
      @for(var key : keys)<th>${key.heading}</th>@endfor
      @for(var column : columns)
        <th class="n" aria-sort="${page.isSorted(column) ? "descending" : "none"}"><a href="${frame.base()}${page.links().with("sort", column.name()).to("")}">${column.pageHeading()}</a></th>
      @endfor
    </tr>
    </thead>
    <tbody>
    @for(var line : lines.subList(0, Math.min(lines.size(), UsagePage.MOST_ROWS)))
      <tr>
        @for(int i = 0; i < keys.size(); i++)
          <th scope="row" class="name"><a href="${frame.base()}${page.of(line, i)}">@if(line.keys().get(i).isEmpty())<i>none</i>@else${Show.text(line.keys().get(i))}@endif</a></th>
        @endfor
        @for(var column : columns)<td class="n" data-label="${column.pageHeading()}">${column.forPage(line.sums())}</td>@endfor
      </tr>
    @endfor
    </tbody>
  </table>
</div>
@if(lines.size() > UsagePage.MOST_ROWS)<p class="none">These are ${UsagePage.MOST_ROWS} of ${Show.count(lines.size())} groups. The JSON has all.</p>@endif
