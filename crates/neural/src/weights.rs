//! The tensors of a safetensors file, read in place.

use std::path::Path;

use memmap2::Mmap;
use ndarray::ArrayView2;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::Result;

pub struct Weights {
    bytes: Mmap,
    data_start: usize,
    metadata: Metadata,
}

/// A matrix of [`Weights`]. A vector is one row.
#[derive(Clone, Copy)]
pub struct Tensor {
    start: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Weights {
    pub fn load(folder: &Path) -> Result<Weights> {
        let path = folder.join("model.safetensors");
        // SAFETY: a model's files are put in place by renaming, and never written after.
        let bytes = std::fs::File::open(&path).and_then(|file| unsafe { Mmap::map(&file) });
        let bytes = bytes.map_err(|error| format!("{}: {error}", path.display()))?;
        let (header, metadata) =
            SafeTensors::read_metadata(&bytes).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Weights { bytes, data_start: header + size_of::<u64>(), metadata })
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        let info = self.metadata.info(name).or_else(|| self.metadata.info(&format!("bert.{name}")));
        let info = info.ok_or_else(|| format!("it has no tensor {name}"))?;
        let (start, columns) = (self.data_start + info.data_offsets.0, info.shape.last().copied().unwrap_or(0));
        if info.dtype != Dtype::F32 || start % size_of::<f32>() != 0 || columns == 0 {
            return Err(format!("its tensor {name} is not a table of 32-bit floats"));
        }
        Ok(Tensor { start, rows: info.shape.iter().product::<usize>() / columns, columns })
    }

    pub fn shaped(&self, name: &str, rows: usize, columns: usize) -> Result<Tensor> {
        let tensor = self.tensor(name)?;
        ((tensor.rows, tensor.columns) == (rows, columns))
            .then_some(tensor)
            .ok_or_else(|| format!("its tensor {name} has the wrong shape"))
    }

    fn floats(&self, tensor: Tensor) -> &[f32] {
        bytemuck::cast_slice(&self.bytes[tensor.start..][..tensor.rows * tensor.columns * size_of::<f32>()])
    }

    pub fn row(&self, tensor: Tensor, row: usize) -> &[f32] {
        &self.floats(tensor)[row * tensor.columns..][..tensor.columns]
    }

    /// Reading a row maps its neighbours too, and so in time the whole table. The system's cache keeps it all the same.
    pub fn unmap(&self, tensor: Tensor) {
        let _bytes = size_of_val(self.floats(tensor));
        // SAFETY: the mapping is read-only and shared, so a page that is needed again comes back as it was.
        #[cfg(unix)]
        let _ = unsafe { self.bytes.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, tensor.start, _bytes) };
    }

    pub fn matrix(&self, tensor: Tensor) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((tensor.rows, tensor.columns), self.floats(tensor)).expect("the slice has this shape")
    }
}
