//! Turns the importer's vectors into Polars columns, copying as little as it can.

use polars::prelude::*;
use polars_arrow::array::Utf8Array;
use polars_arrow::bitmap::Bitmap;
use polars_arrow::datatypes::ArrowDataType;
use tieout_import::{Cells, Values};

use crate::tables::Table;

pub fn to_table(imported: tieout_import::Table) -> PolarsResult<Table> {
    let tieout_import::Table { receipt, columns } = imported;
    let named = receipt.columns.iter().zip(columns);
    let columns = named.map(|(column, cells)| to_column(&column.name, cells, receipt.rows_kept));
    let frame = DataFrame::new(columns.collect::<PolarsResult<_>>()?)?;
    Ok(Table { files: vec![receipt.file.clone()], receipt, frame })
}

pub fn to_column(name: &str, cells: Cells, rows: usize) -> PolarsResult<Column> {
    let name = PlSmallStr::from_str(name);
    let validity = cells.validity.map(|bits| Bitmap::from_u8_vec(bits, rows));
    let series = match cells.values {
        Values::Boolean(values) => {
            let array = polars_arrow::array::BooleanArray::from_slice(values).with_validity(validity);
            BooleanChunked::with_chunk(name, array).into_series()
        }
        Values::Integer(values) => Int64Chunked::from_vec_validity(name, values, validity).into_series(),
        Values::Number(values) => Float64Chunked::from_vec_validity(name, values, validity).into_series(),
        Values::Date(days) => Int32Chunked::from_vec_validity(name, days, validity).into_date().into_series(),
        Values::Timestamp(micros) => Int64Chunked::from_vec_validity(name, micros, validity)
            .into_datetime(TimeUnit::Microseconds, None)
            .into_series(),
        Values::Text(texts) => {
            // The importer's limit on bytes keeps every offset under 2^31.
            let offsets: Vec<i32> = texts.offsets.into_iter().map(u32::cast_signed).collect();
            let bytes = texts.buffer.into_bytes().into();
            let array = Utf8Array::<i32>::try_new(ArrowDataType::Utf8, offsets.try_into()?, bytes, validity)?;
            Series::from_arrow(name, array.boxed())?
        }
    };
    Ok(series.into_column())
}
