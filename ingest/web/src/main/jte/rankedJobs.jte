@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param RankedJobs ranked
!{var columns = ranked.columns();}
<div class="card scroll" tabindex="0" role="region" aria-label="${ranked.title()}">
  <table class="stacked figures">
    <thead>
    <tr>
      <th>Job</th><th>User</th><th>Started</th><th>Why</th>
      @for(var column : columns)<th class="n" aria-sort="${ranked.isMeasure(column) ? "descending" : null}">${column.pageHeading()}</th>@endfor
    </tr>
    </thead>
    <tbody>
    @for(var job : ranked.jobs())
      !{var fact = job.fact();}
      <tr>
        <th scope="row" class="name"><a href="${frame.base()}${ranked.link(job)}"><b>${ranked.tally().nameOf(fact)}</b> ${Show.text(fact.name())}</a></th>
        <td data-label="User">${Show.text(fact.groups().user())}</td>
        <td class="wide">${Show.time(fact.start())}</td>
        <td class="wide">${fact.waste().words}</td>
        @for(var column : columns)<td class="n" data-label="${column.pageHeading()}">${column.forPage(job.sums())}</td>@endfor
      </tr>
    @endfor
    </tbody>
  </table>
</div>
