
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param UsagePage page
!{var columns = page.tally().shownFigures(); var lines = page.lines(); var keys = page.tally().keys();}
<nav class="tabs" aria-label="Group by">
  @for(var key : page.choices())
    <a href="${frame.base()}${page.with("by", key.key())}" aria-current="${keys.contains(key) ? "true" : "false"}">${key.heading}</a>
  @endfor
</nav>
<div class="card scroll" tabindex="0" role="region" aria-label="Groups">
  <table class="stacked">
    <thead>
    <tr>
      @for(var key : keys)<th>${key.heading}</th>@endfor
      @for(var column : columns)
        <th class="n" aria-sort="${page.isSorted(column) ? "descending" : "none"}"><a href="${frame.base()}${page.with("sort", column.name())}">${column.pageHeading()}</a></th>
      @endfor
    </tr>
    </thead>
    <tbody>
    @for(var line : lines.subList(0, Math.min(lines.size(), UsagePage.MOST_ROWS)))
      <tr>
        @for(int i = 0; i < keys.size(); i++)
          !{var name = line.keys().get(i); var link = page.of(keys.get(i), name);}
          <th scope="row" class="name">@if(link.isPresent())<a href="${frame.base()}${link.get()}">${Show.text(name)}</a>@else${Show.text(name)}@endif</th>
        @endfor
        @for(var column : columns)<td class="n" data-label="${column.pageHeading()}">${column.forPage(line.sums())}</td>@endfor
      </tr>
    @endfor
    </tbody>
  </table>
</div>
@if(lines.size() > UsagePage.MOST_ROWS)<p class="none">These are ${UsagePage.MOST_ROWS} of ${Show.count(lines.size())} groups. The JSON has all.</p>@endif
