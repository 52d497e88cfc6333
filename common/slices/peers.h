// Peer access between slices. Slices of one GPU can always reach each other's memory, so for them
// enabling is only book-keeping; slices of different GPUs have whatever their GPUs have.
#ifndef HALOLAB_SLICES_PEERS_H
#define HALOLAB_SLICES_PEERS_H

// Ends all peer access from and to `device`.
void peers_reset(int device);

#endif
