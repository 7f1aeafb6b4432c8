@import dev.proofload.report.Table
@param Table table
<div class="grid">
  <table>
    <thead>
      <tr>
        @for(Table.Column column : table.columns())
          <th scope="col" class="${column.figures() ? "figure" : null}">${column.heading()}</th>
        @endfor
      </tr>
    </thead>
    <tbody>
      @for(Table.Row row : table.rows())
        <tr class="${row.tone()}">
          @for(int i = 0; i < row.cells().size(); i++)
            <td class="${table.columns().get(i).figures() ? "figure" : null}">${row.cells().get(i)}</td>
          @endfor
        </tr>
      @endfor
    </tbody>
  </table>
</div>
