import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetTable;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Serves the Parquet folder ROOT/schema.table as a table. That is also a name which an export
 * folder accepts, so Spark and DuckDB can be pointed at the very same files.
 */
public class FolderCatalog implements TableCatalog {
  private String name;
  private Path root;

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    this.name = name;
    this.root = Path.of(options.get("root"));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Table loadTable(Identifier table) throws NoSuchTableException {
    Path folder = root.resolve(String.join(".", table.namespace()) + "." + table.name());
    if (!Files.isDirectory(folder)) throw new NoSuchTableException(table);

    return new ParquetTable(
        table.toString(),
        SparkSession.active(),
        CaseInsensitiveStringMap.empty(),
        CollectionConverters.asScala(List.of(folder.toString())).toList(),
        Option.empty(),
        ParquetFileFormat.class);
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    throw unsupported();
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) {
    throw unsupported();
  }

  @Override
  public boolean dropTable(Identifier table) {
    throw unsupported();
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw unsupported();
  }

  private UnsupportedOperationException unsupported() {
    return new UnsupportedOperationException("The catalog " + name + " can only be selected from");
  }
}
