@import jobstats.core.text.Figures
@import jobstats.web.fault.Outage
@import jobstats.web.http.Frame
@import jobstats.web.http.Problem
@import jobstats.web.review.LiveReading
@param Frame frame
@param LiveReading reading
@if(reading.isOld() || reading.working() && reading.snapshot().isPresent())
  <p class="${reading.isOld() ? "card note WARNING" : "none remark"}" data-age>The running jobs were read ${Figures.duration(reading.seconds())} ago.@if(reading.working()) Reading them again…@endif</p>
@endif
@if(reading.fault().isPresent())
  <p class="card note WARNING" role="status">${new Problem(503, Outage.words(reading.fault().get())).sentence()}</p>
@endif
