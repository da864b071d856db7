@import java.util.OptionalDouble
@import jobstats.insight.diagnosis.Grade
@param String label
@param String value
@param String detail
@param OptionalDouble percent = java.util.OptionalDouble.empty()
@param Grade grade = jobstats.insight.diagnosis.Grade.NONE
<div class="card tile">
  <dt>${label}</dt>
  <dd class="figure">${value}</dd>
  <dd class="detail">
    @if(percent.isPresent())
      <meter class="${grade.key()}" min="0" max="100" value="${Math.round(percent.getAsDouble())}" aria-hidden="true"></meter>
    @endif
    ${detail}
  </dd>
</div>
