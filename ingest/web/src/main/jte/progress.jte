@import jobstats.core.fault.Failure
@import jobstats.core.text.Figures
@import jobstats.web.http.Problem
@import jobstats.web.state.SlowAnswer
@param SlowAnswer<?> answer
@param String doing
@if(answer.refusal().isPresent())
  !{var refusal = answer.refusal().get();}
  <p class="card note WARNING" role="status" data-problem>${new Problem(refusal.status(), Failure.reason(refusal)).sentence()}</p>
@elseif(answer.value().isEmpty())
  <p class="card waiting" role="status">${doing}</p>
@elseif(answer.working() || answer.seconds() > 15)
  <p class="none" role="status">These jobs were read ${Figures.duration(answer.seconds())} ago.@if(answer.working()) Reading them again…@endif</p>
@endif
