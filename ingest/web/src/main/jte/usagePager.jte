@import jobstats.web.http.Frame
@import jobstats.web.page.UsageJobsPage
@param Frame frame
@param UsageJobsPage page
@param boolean end = false
<nav id="${end ? null : "pager"}" class="pager turn${end ? " end" : ""}" aria-label="${end ? "Pages, again" : "Pages"}" tabindex="-1">
  <span>@if(!page.shown().jobs().isEmpty())Jobs ${page.position()}@endif</span>
  @if(page.number() > 2)<a class="button quiet" href="${frame.base()}${page.link(1)}">First</a>@endif
  @if(page.number() > 1)<a class="button quiet" rel="prev" href="${frame.base()}${page.link(page.number() - 1)}">Previous</a>@endif
  @if(page.hasMore() && page.number() < UsageJobsPage.MOST_PAGES)
    <a class="button quiet" rel="next" href="${frame.base()}${page.link(page.number() + 1)}">Next</a>
  @elseif(page.hasMore())
    <span class="none">The list ends here. For more, choose a shorter period.</span>
  @endif
</nav>
