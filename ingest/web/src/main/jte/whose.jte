@import jobstats.web.http.Frame
@import jobstats.web.http.Query
@import jobstats.web.page.PageScope
@param Frame frame
@param PageScope scope
@param Query query
@param String noun
!{var all = !scope.own() && scope.search().isOfEveryone() && query.get("account").isEmpty();}
<div class="heading">
  <h1>${scope.title(noun)}</h1>
  @template.whoseSwitch(frame = frame, query = query, everyone = scope.everyone(), own = scope.own(), all = all)
</div>
