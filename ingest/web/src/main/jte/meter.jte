@import java.util.OptionalDouble
@import jobstats.insight.diagnosis.Grade
@param OptionalDouble percent
@param Grade grade = jobstats.insight.diagnosis.Grade.NONE
@if(percent.isPresent())
<span class="gauge"><meter class="${grade.key()}" min="0" max="100" value="${Math.round(percent.getAsDouble())}" aria-hidden="true"></meter>${Math.round(percent.getAsDouble())}%</span>
@else
<span class="none">–</span>
@endif
