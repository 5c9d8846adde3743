"""What kernels are built from: their compiler settings, vector code, array types, and strings by address."""
