@import java.util.OptionalDouble
@param String label
@param String value
@param String detail
@param OptionalDouble percent = java.util.OptionalDouble.empty()
@param boolean judged = true
<div class="card tile">
  <dt>${label}</dt>
  <dd class="figure">${value}</dd>
  <dd class="detail">
    @if(percent.isPresent() && judged)
      <meter min="0" max="100" low="25" high="60" optimum="100" value="${Math.round(percent.getAsDouble())}" aria-hidden="true"></meter>
    @elseif(percent.isPresent())
      <meter class="neutral" min="0" max="100" value="${Math.round(percent.getAsDouble())}" aria-hidden="true"></meter>
    @endif
    ${detail}
  </dd>
</div>
