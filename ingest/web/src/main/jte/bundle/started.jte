@import java.time.ZoneId
@import jobstats.web.bundle.BundleTime
@param BundleTime time
!{var readings = time.readings(ZoneId.systemDefault());}
<td data-label="Started" class="wrap started">${readings.getFirst()}@if(readings.size() > 1) <span class="aside">${readings.getLast()}</span>@endif</td>
