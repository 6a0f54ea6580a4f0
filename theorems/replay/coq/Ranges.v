(* The kernel's rules on sums and products, proved from the definitions. *)

From Coq Require Import Lia Lra FunctionalExtensionality.
From LearningTheorems Require Export Definitions.

Lemma floor_integer (k : Z) : floor k = k.
Proof. unfold floor, Int_part. rewrite <- (tech_up k (k + 1)); rewrite ?plus_IZR; lia || lra. Qed.

Lemma whole_integer (k : Z) : whole k = k.
Proof. unfold whole. now rewrite floor_integer. Qed.

(* Restates what is said about the reals of integers as said about the integers. *)
Ltac gather :=
  repeat rewrite <- ?plus_IZR, <- ?minus_IZR, <- ?mult_IZR, <- ?opp_IZR, ?whole_integer,
    ?floor_integer in *.
Ltac integers :=
  gather;
  repeat match goal with
  | H : IZR _ <= IZR _ |- _ => apply le_IZR in H
  | H : IZR _ < IZR _ |- _ => apply lt_IZR in H
  | H : IZR _ >= IZR _ |- _ => apply Rge_le, le_IZR in H
  | H : IZR _ > IZR _ |- _ => apply lt_IZR in H
  | H : IZR _ = IZR _ |- _ => apply eq_IZR in H
  end.

Section Over.
  Variables (join : R -> R -> R) (empty : R).

  Lemma over_empty f (a b : Z) : (b < a)%Z -> over join empty f a b = empty.
  Proof. intros. unfold over. gather. now replace (Z.to_nat _) with O by lia. Qed.

  Lemma over_last f (a b : Z) :
    (a <= b)%Z -> over join empty f a b = join (over join empty f a (b - 1)%Z) (f b).
  Proof.
    intros. unfold over. gather.
    replace (Z.to_nat (b - a + 1)) with (S (Z.to_nat (b - 1 - a + 1))) by lia.
    simpl. do 2 f_equal. lia.
  Qed.

  Lemma over_same f g a b : (forall i, f i = g i) -> over join empty f a b = over join empty g a b.
  Proof. intros. f_equal. now apply functional_extensionality. Qed.

  Lemma over_shift f (a b : Z) :
    over join empty f a b = over join empty (fun i => f (i + a - 1)%Z) 1 (b - a + 1)%Z.
  Proof.
    unfold over. gather. replace (b - a + 1 - 1 + 1)%Z with (b - a + 1)%Z by lia.
    induction (Z.to_nat _) as [|n IH]; cbn [fold]; [easy|]. rewrite IH. do 2 f_equal. lia.
  Qed.
End Over.

Lemma upper_induction (a : Z) (P : Z -> Prop) :
  (forall b, (b < a)%Z -> P b) -> (forall b, (a <= b)%Z -> P (b - 1)%Z -> P b) -> forall b, P b.
Proof.
  intros empty next b. destruct (Z_lt_le_dec b (a - 1)); [apply empty; lia|].
  pattern b. apply Z.le_ind with (a - 1)%Z; auto.
  - now intros x y ->.
  - apply empty. lia.
  - intros m ? ?. apply next; [lia|]. now replace (Z.succ m - 1)%Z with m by lia.
Qed.

Lemma empty_sum (a b : Z) (f : R -> R) : b < a -> Sum (fun i => f i) a b = 0.
Proof. intros. integers. now apply over_empty. Qed.

Lemma empty_product (a b : Z) (f : R -> R) : b < a -> Product (fun i => f i) a b = 1.
Proof. intros. integers. now apply over_empty. Qed.

Lemma last_factor (a b : Z) (f : R -> R) :
  b >= a -> Product (fun i => f i) a b = Product (fun i => f i) a (b - 1) * f b.
Proof. intros. integers. now apply (over_last Rmult 1 (fun i => f i)). Qed.

Lemma constant_sum (a b : Z) (c : R) : b >= a - 1 -> Sum (fun _ => c) a b = (b - a + 1) * c.
Proof.
  intros. integers. unfold Sum, over. gather.
  rewrite <- (Z2Nat.id (b - a + 1)) at 2 by lia. rewrite <- INR_IZR_INZ.
  induction (Z.to_nat _) as [|n IH]; [simpl; ring|]. rewrite S_INR. cbn [fold]. rewrite IH. ring.
Qed.

Lemma sum_split f (a b m : Z) :
  (a - 1 <= m <= b)%Z -> Sum f a b = Sum f a m + Sum f (m + 1)%Z b.
Proof.
  unfold Sum. induction b using (upper_induction (m + 1)); intros.
  - replace b with m by lia. rewrite (over_empty _ _ f (m + 1)) by lia. ring.
  - rewrite (over_last _ _ f a b), (over_last _ _ f (m + 1) b), IHb by lia. ring.
Qed.

Lemma split_sum (a b : Z) (f : R -> R) (m : Z) :
  m >= a - 1 -> m <= b ->
  Sum (fun i => f i) a b = Sum (fun i => f i) a m + Sum (fun i => f i) (m + 1) b.
Proof. intros. integers. now apply sum_split. Qed.

Lemma sum_reverse f (c a b : Z) : Sum f (c - b)%Z (c - a)%Z = Sum (fun i => f (c - i)%Z) a b.
Proof.
  induction b using (upper_induction a).
  - unfold Sum. now rewrite !over_empty by lia.
  - rewrite (sum_split f _ _ (c - b)) by lia. replace (c - b + 1)%Z with (c - (b - 1))%Z by lia.
    rewrite IHb. unfold Sum.
    rewrite (over_last _ _ _ a b), (over_last _ _ f), (over_empty _ _ f) by lia. ring.
Qed.

Lemma reverse_sum (a b : Z) (f : R -> R) :
  Sum (fun i => f i) a b = Sum (fun i => f (a + b - i)) a b.
Proof.
  transitivity (Sum (fun i => f i) (a + b - b)%Z (a + b - a)%Z); [do 2 f_equal; lia|].
  rewrite sum_reverse. apply over_same. intros. now gather.
Qed.

Lemma add_up_at_most (a b : Z) (f g : R -> R) :
  (forall i : Z, a <= i <= b -> f i <= g i) -> Sum (fun i => f i) a b <= Sum (fun i => g i) a b.
Proof.
  unfold Sum. induction b using (upper_induction a); intros each.
  - rewrite !over_empty by lia. lra.
  - rewrite !(over_last _ _ _ a b) by lia. apply Rplus_le_compat.
    + apply IHb. intros i. rewrite minus_IZR. intros. apply each. lra.
    + apply each. split; apply IZR_le; lia.
Qed.

Lemma add_up_at_least (a b : Z) (f g : R -> R) :
  (forall i : Z, a <= i <= b -> f i >= g i) -> Sum (fun i => f i) a b >= Sum (fun i => g i) a b.
Proof. intros. apply Rle_ge, add_up_at_most. intros. apply Rge_le. auto. Qed.

Lemma add_up_equal (a b : Z) (f g : R -> R) :
  (forall i : Z, a <= i <= b -> f i = g i) -> Sum (fun i => f i) a b = Sum (fun i => g i) a b.
Proof. intros each. apply Rle_antisym; apply add_up_at_most; intros; rewrite each; lra. Qed.

Lemma sift (a b : Z) (f : R -> R) (m : Z) :
  m >= a -> m <= b -> Sum (fun i => delta i m * f i) a b = f m.
Proof.
  intros. integers.
  enough (Sum (fun i => delta i m * f i) a b = if (m <=? b)%Z then f m else 0) as ->
    by (destruct (Z.leb_spec m b); [easy|lia]).
  clear H0. unfold Sum. induction b using (upper_induction a).
  - rewrite over_empty by lia. destruct (Z.leb_spec m b); [lia|easy].
  - rewrite over_last, IHb by lia. unfold delta.
    destruct (Req_EM_T b m), (Z.leb_spec m b), (Z.leb_spec m (b - 1));
      integers; subst; try (lia || ring).
    replace m with b in * by lia. easy.
Qed.

(* What the normal form does with sums. These hold for any limits. *)

Lemma sum_zero a b : Sum (fun _ => 0) a b = 0.
Proof. unfold Sum, over. induction (Z.to_nat _); simpl; lra. Qed.

Lemma sum_plus f g a b : Sum (fun i => f i + g i) a b = Sum f a b + Sum g a b.
Proof. unfold Sum, over. induction (Z.to_nat _); simpl; lra. Qed.

Lemma sum_scale c f a b : Sum (fun i => c * f i) a b = c * Sum f a b.
Proof. unfold Sum, over. induction (Z.to_nat _) as [|n IH]; simpl; rewrite ?IH; ring. Qed.

Lemma sum_swap (f : Z -> Z -> R) a b c d :
  Sum (fun i => Sum (fun j => f i j) c d) a b = Sum (fun j => Sum (fun i => f i j) a b) c d.
Proof.
  unfold Sum at 1 4. unfold over. induction (Z.to_nat _) as [|n IH]; simpl.
  - now rewrite sum_zero.
  - now rewrite sum_plus, IH.
Qed.
